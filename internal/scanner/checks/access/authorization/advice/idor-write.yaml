title: "One user can change another's record at {route}"
category: access_control
subcategory: idor
cwe: CWE-639
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
description: >-
  {route} changes the record that the {input} names, without checking whose it
  is.
impact: >-
  Any user can rewrite other users' records by changing the id.
variants:
  delete:
    title: "One user can delete another's record at {route}"
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:L
    description: >-
      {route} deletes the record that the {input} names, without checking whose
      it is.
    impact: >-
      Any user can delete other users' records by changing the id, and all of
      them by counting.
  anonymous:
    title: "Anyone can change or delete a user's record at {route}"
    cwe: CWE-306
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:H/A:L
    description: >-
      {route} acts on the record that the {input} names, without asking for a
      login.
    impact: >-
      Anyone can rewrite or destroy users' records, without an account.
owasp: ["API1:2023"]
controls: access_control
remedy: >-
  Require a login, and look the record up by its id and its owner together, in
  every handler that writes as well as in those that read. Take the owner from
  the session. Hiding a button is no check.
example:
  language: go
  vulnerable: |
    db.Exec("DELETE FROM notes WHERE id = ?", id)
  secure: |
    db.Exec("DELETE FROM notes WHERE id = ? AND user_id = ?", id, session.UserID)
references:
  - https://owasp.org/API-Security/editions/2023/en/0xa1-broken-object-level-authorization/
  - https://cwe.mitre.org/data/definitions/639.html
