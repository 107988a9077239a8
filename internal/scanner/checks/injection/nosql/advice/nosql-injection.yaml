title: NoSQL injection in {input}
category: injection
subcategory: nosql_injection
cwe: CWE-943
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:L/A:N
rated_by_identity: true
description: >-
  {route} lets the {input} add operators or script to a database query, so the
  caller chooses which records match.
impact: >-
  A caller can match records without knowing their values, pass checks of a
  password or a token, and read a hidden field one character at a time.
owasp: ["A03:2021", "A05:2025"]
controls: injection
remedy: >-
  Check that each value is a string or a number before it enters a query, and
  compare it with $eq. Do not build $where from input. Where callers may filter,
  map a fixed list of fields and operators to the query yourself.
example:
  language: javascript
  vulnerable: |
    users.findOne({ name: req.body.name });
  secure: |
    if (typeof req.body.name !== "string") return res.sendStatus(400);
    users.findOne({ name: { $eq: req.body.name } });
references:
  - https://cwe.mitre.org/data/definitions/943.html
