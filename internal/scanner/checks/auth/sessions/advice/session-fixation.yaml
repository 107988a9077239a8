title: The session id does not change at login
category: authentication
subcategory: session_fixation
cwe: CWE-384
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:H/A:N
description: >-
  A session keeps the id that it had before its user logged in.
impact: >-
  Whoever can plant or read a visitor's cookie before the login, from a
  sibling domain or a shared computer, shares the session after it.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Issue a new id at each login and each change of rights, and delete the old
  one. Never adopt an id that the server did not issue.
example:
  language: php
  vulnerable: |
    $_SESSION["user"] = $user;
  secure: |
    session_regenerate_id(true);
    $_SESSION["user"] = $user;
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Session_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/384.html
