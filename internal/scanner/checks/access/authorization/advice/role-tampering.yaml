title: "Users can claim a higher role by the {input}"
category: access_control
subcategory: privilege_escalation
cwe: CWE-807
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:N
description: >-
  {route} decides who may use it by the {input}, which the caller chooses.
impact: >-
  Any user can act with an administrator's rights.
owasp: ["API5:2023"]
controls: access_control
remedy: >-
  Keep the role with the user's record on the server, and read it from there by
  the session.
example:
  language: go
  vulnerable: |
    role, _ := r.Cookie("role")
    isAdmin := role.Value == "admin"
  secure: |
    isAdmin := users.ByID(session.UserID).Role == "admin"
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Authorization_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/807.html
