title: Authorization codes from {route} work twice
category: authentication
subcategory: oauth_code_reuse
cwe: CWE-294
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:L/A:N
description: >-
  The token endpoint redeems a code from {route} that has already been used.
impact: >-
  A code that is found in a history or a log still gives tokens.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Delete a code in the same operation that redeems it. When one is presented
  again, revoke the tokens that it gave.
example:
  language: go
  vulnerable: |
    grant, ok := codes.Load(code)
  secure: |
    grant, ok := codes.LoadAndDelete(code)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/OAuth2_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/294.html
