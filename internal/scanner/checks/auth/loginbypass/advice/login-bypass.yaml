title: The login at {route} can be passed by SQL injection
category: authentication
subcategory: login_bypass
cwe: CWE-89
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N
description: >-
  The login at {route} builds its query from what the visitor sends. A
  condition in {input}, or in the password beside it, logs in without an
  account.
impact: >-
  Anyone can act as any user, an administrator included, without a password.
variants:
  nosql:
    title: The login at {route} can be passed by NoSQL injection
    cwe: CWE-943
    description: >-
      The login at {route} hands what the visitor sends to a document store.
      An operator in place of {input} and of the password logs in without an
      account.
owasp: ["A07:2021", "A07:2025", "API2:2023"]
controls: authentication
remedy: >-
  Look the account up by its name alone, as a bound parameter, and then
  compare the password with its stored hash in code. Refuse a name or a
  password that is not a string. Review the accounts for logins that their
  owners did not make.
example:
  language: go
  vulnerable: |
    row := db.QueryRow("SELECT id FROM users WHERE email = '" + email + "' AND password = '" + hash(password) + "'")
  secure: |
    err := db.QueryRow("SELECT id, hash FROM users WHERE email = ?", email).Scan(&id, &hash)
    if err != nil || bcrypt.CompareHashAndPassword(hash, []byte(password)) != nil {
        return errWrongLogin
    }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Query_Parameterization_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/89.html
