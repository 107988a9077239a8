title: A one-time code works twice
category: authentication
subcategory: mfa_code_reuse
cwe: CWE-294
cvss: CVSS:3.1/AV:N/AC:H/PR:L/UI:N/S:U/C:L/I:L/A:N
description: >-
  The login accepts a code that has already been used.
impact: >-
  Whoever sees or phishes a password and its code can log in too, while the
  code lasts.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Record the time step of the latest accepted code for each user, in the same
  transaction as the login, and refuse that step and earlier ones.
example:
  language: go
  vulnerable: |
    ok := totp.Validate(code, user.Secret)
  secure: |
    step, ok := matchingStep(code, user.Secret)
    ok = ok && users.AdvanceStep(user, step) // fails unless step is later
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Multifactor_Authentication_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/294.html
