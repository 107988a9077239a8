title: The second factor can be skipped
category: authentication
subcategory: mfa_step_skipped
cwe: CWE-308
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:N
description: >-
  The session counts as logged in once the password is given, while the site
  still asks for a code.
impact: >-
  A stolen password is enough to take over an account that has a second
  factor.
owasp: ["A07:2021", "API2:2023"]
controls: authentication
remedy: >-
  Keep a pending login apart from a session. Create the session only when the
  code has been verified.
example:
  language: go
  vulnerable: |
    session.User = user
    http.Redirect(w, r, "/code", http.StatusSeeOther)
  secure: |
    session.Pending = user // becomes session.User after the code
    http.Redirect(w, r, "/code", http.StatusSeeOther)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Multifactor_Authentication_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/308.html
