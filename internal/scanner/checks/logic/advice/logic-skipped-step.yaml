title: "A required step can be skipped before {route}"
category: business_logic
subcategory: skipped_step
cwe: CWE-841
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} does not check that the step before it was taken.
impact: >-
  A user can get the result of a workflow without meeting its condition, such as paying or being approved.
controls: business_logic
remedy: >-
  Keep the workflow's state on the server, and make each step conditional on the state that it must start from.
example:
  language: go
  vulnerable: |
    db.Exec("UPDATE orders SET status = 'shipped' WHERE id = ?", order)
  secure: |
    db.Exec("UPDATE orders SET status = 'shipped' WHERE id = ? AND status = 'paid'", order)
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/841.html
