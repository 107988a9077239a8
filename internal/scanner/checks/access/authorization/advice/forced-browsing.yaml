title: "{route} is private, but asks for no login"
category: access_control
subcategory: forced_browsing
cwe: CWE-425
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
description: >-
  {route} serves a stranger who asks for it by its address.
impact: >-
  Anyone who guesses or learns the address can read the page, and use what it
  offers.
owasp: ["API5:2023"]
controls: access_control
remedy: >-
  Require a login for every route by default, and list the public ones. Then
  check the role or the owner, as the page needs.
example:
  language: go
  vulnerable: |
    mux.Handle("/admin/export", export)
  secure: |
    mux.Handle("/admin/export", requireLogin(requireRole("admin", export)))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Authorization_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/425.html
