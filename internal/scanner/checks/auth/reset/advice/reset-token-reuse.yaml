title: A reset link from {route} works twice
category: authentication
subcategory: reset_token_reuse
cwe: CWE-640
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:N
description: >-
  A link from {route} still sets the password after it has been used.
impact: >-
  Whoever later finds the link in a mailbox, a history or a log can take over
  the account.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Delete the token in the transaction that sets the password, and let unused
  ones expire within an hour.
example:
  language: go
  vulnerable: |
    user, ok := resets.Load(token)
  secure: |
    user, ok := resets.LoadAndDelete(token)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Forgot_Password_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/640.html
