title: SQL injection in {input}
category: injection
subcategory: sql_injection
cwe: CWE-89
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
rated_by_identity: true
description: >-
  {route} makes the {input} part of the text of an SQL statement, so the
  database runs what the caller writes there.
impact: >-
  A caller can read whatever the application's database account can read,
  other users' records and password hashes included, and often change or delete
  it. Hiding error messages does not prevent this.
controls: injection
remedy: >-
  Pass every value as a bound parameter. Where a name must vary, such as a sort
  column, pick it from a fixed list. Give the application's database account
  only the rights that it needs, and keep database errors out of replies.
example:
  language: go
  vulnerable: |
    rows, err := db.QueryContext(ctx,
        "SELECT title FROM books WHERE genre = '"+genre+"'")
  secure: |
    rows, err := db.QueryContext(ctx,
        "SELECT title FROM books WHERE genre = ?", genre)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/SQL_Injection_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/89.html
