title: "An ordinary user can use the administrator's {route}"
category: access_control
subcategory: missing_function_level_access_control
cwe: CWE-862
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:L/A:N
description: >-
  {route} is an administrator's by its name, or because only administrators are
  led to it, but it checks only that the caller is logged in.
impact: >-
  Any user who learns the address sees what administrators see, and can probably
  do what they do there.
owasp: ["API5:2023"]
controls: access_control
remedy: >-
  Check the role on the server for every route, in one place that refuses by
  default. Leaving out the link protects nothing.
example:
  language: go
  vulnerable: |
    mux.Handle("/admin/", requireLogin(adminPages))
  secure: |
    mux.Handle("/admin/", requireLogin(requireRole("admin", adminPages)))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Authorization_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/862.html
