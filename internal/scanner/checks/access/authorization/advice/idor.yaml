title: "One user can read another's record at {route}"
category: access_control
subcategory: idor
cwe: CWE-639
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N
description: >-
  {route} serves the record that the {input} names, without checking whose it
  is.
impact: >-
  Any user can read other users' records by changing the id, and all of them by
  counting.
owasp: ["API1:2023"]
controls: access_control
remedy: >-
  Look the record up by its id and its owner together, taking the owner from the
  session. Answer for another user's record as for a missing one. Ids that are
  hard to guess are no substitute.
example:
  language: go
  vulnerable: |
    row := db.QueryRow("SELECT total FROM orders WHERE id = ?", id)
  secure: |
    row := db.QueryRow("SELECT total FROM orders WHERE id = ? AND user_id = ?", id, session.UserID)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Insecure_Direct_Object_Reference_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/639.html
