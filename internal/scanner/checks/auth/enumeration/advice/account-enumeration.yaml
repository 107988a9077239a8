title: The login tells which accounts exist
category: authentication
subcategory: account_enumeration
cwe: CWE-204
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
description: >-
  The login refuses a wrong password otherwise than an unknown name.
impact: >-
  Anyone can learn who has an account, and aim guessed passwords or phishing
  at them.
owasp: ["A07:2021", "A07:2025", "API2:2023"]
controls: authentication
remedy: >-
  Give one status and one message for every refusal, and hash a password even
  when the name is unknown. Limit the attempts from each address.
example:
  language: go
  vulnerable: |
    if user == nil {
        return errors.New("no such user")
    }
  secure: |
    if matches := verify(hashOrDummy(user), password); user == nil || !matches {
        return errors.New("wrong name or password")
    }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Authentication_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/204.html
