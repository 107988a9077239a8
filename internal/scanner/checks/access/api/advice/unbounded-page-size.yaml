title: "{route} takes any page size"
category: misconfiguration
subcategory: unbounded_page_size
cwe: CWE-770
cvss: CVSS:3.1/AV:N/AC:H/PR:L/UI:N/S:U/C:N/I:N/A:L
rated_by_identity: true
description: >-
  {route} puts no ceiling on the {input}.
impact: >-
  Once the list has grown, a few requests can tie up the database and the
  server's memory, and one can copy the whole list.
owasp: ["A04:2021", "A06:2025", "API4:2023"]
controls: misconfiguration
remedy: >-
  Cap the page size on the server, at a hundred or so, and state the cap in the
  API's description.
example:
  language: go
  vulnerable: |
    rows, err := db.Query("SELECT title FROM posts LIMIT ?", limit)
  secure: |
    rows, err := db.Query("SELECT title FROM posts LIMIT ?", min(max(limit, 1), 100))
references:
  - https://owasp.org/API-Security/editions/2023/en/0xa4-unrestricted-resource-consumption/
  - https://cwe.mitre.org/data/definitions/770.html
