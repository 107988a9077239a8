title: The redirect to the login holds the page at {route}
category: authentication
subcategory: execution_after_redirect
cwe: CWE-698
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
description: >-
  {route} sends a stranger to the login, and then goes on to write the page.
  Browsers hide that body, and other clients show it.
impact: >-
  Anyone can read the page without an account. Whatever else its code does may
  run too.
owasp: ["A07:2021", "A07:2025", "API2:2023"]
controls: authentication
remedy: >-
  End the request as soon as the redirect is written, in code that all
  protected routes share.
example:
  language: php
  vulnerable: |
    if (!$user) { header("Location: /login"); }
  secure: |
    if (!$user) { header("Location: /login"); exit; }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Authentication_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/698.html
