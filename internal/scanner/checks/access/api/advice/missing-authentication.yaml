title: "{route} answers without the login that its description requires"
category: authentication
subcategory: missing_authentication
cwe: CWE-306
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
description: >-
  The API's description gives {route} a security requirement, and the operation
  does not enforce it.
impact: >-
  Anyone can read what is meant for users, without an account.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Check the login in one place before all routes, and list the public ones as
  exceptions. If the operation is meant for all, give it "security: []" in the
  description.
example:
  language: go
  vulnerable: |
    mux.Handle("GET /orders", requireLogin(orders))
    mux.Handle("GET /reports", reports)
  secure: |
    private.Handle("GET /orders", orders)
    private.Handle("GET /reports", reports)
    mux.Handle("/", requireLogin(private))
references:
  - https://owasp.org/API-Security/editions/2023/en/0xa2-broken-authentication/
  - https://cwe.mitre.org/data/definitions/306.html
