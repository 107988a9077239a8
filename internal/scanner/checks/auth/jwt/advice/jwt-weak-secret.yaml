title: JSON Web Tokens are signed with a well-known secret
category: authentication
subcategory: jwt_weak_secret
cwe: CWE-1391
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N
description: >-
  The site's signing secret is a default from a tutorial or a sample
  configuration.
impact: >-
  Anyone can act as any user, an administrator included, without a password.
variants:
  recorded:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:N
    impact: >-
      Anyone can sign a token. This page refused one that the site had not
      issued, but any code that trusts the signature alone will not.
  offline:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:N
    impact: >-
      Anyone can sign a token, and act as any user wherever the signature alone
      is trusted. No such token was tried.
owasp: ["A07:2021", "API2:2023"]
controls: authentication
remedy: >-
  Replace the secret with at least 32 random bytes from a secret store, which
  ends all present tokens. Refuse to start without one.
example:
  language: go
  vulnerable: |
    key := []byte(cmp.Or(os.Getenv("JWT_KEY"), "secret"))
  secure: |
    key := []byte(os.Getenv("JWT_KEY"))
    if len(key) < 32 {
        log.Fatal("JWT_KEY needs 32 random bytes")
    }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/JSON_Web_Token_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/1391.html
