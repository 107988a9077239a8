title: "A user can act on a record that is not theirs to change at {route}"
category: access_control
subcategory: other_user
cwe: CWE-863
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} does not check that its caller is one of those whom the action is reserved for.
impact: >-
  Any user can change other users' records, or do what only a role should.
variants:
  read:
    title: "A user can read a record that is not theirs to see at {route}"
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N
    impact: Any user can read records that are meant for others.
controls: access_control
remedy: >-
  Take the caller from the session, and check their role or their ownership of the record on every action.
example:
  language: go
  vulnerable: |
    db.Exec("UPDATE orders SET status = 'cancelled' WHERE id = ?", order)
  secure: |
    db.Exec("UPDATE orders SET status = 'cancelled' WHERE id = ? AND user_id = ?", order, session.UserID)
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/863.html
