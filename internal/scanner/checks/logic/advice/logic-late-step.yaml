title: "A closed record can still be changed at {route}"
category: business_logic
subcategory: late_step
cwe: CWE-841
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} still acts after a step that should rule it out.
impact: >-
  A user can undo or alter what the business has already acted on, such as an order that has shipped.
controls: business_logic
remedy: >-
  List the states from which the action is allowed, and make the update conditional on them.
example:
  language: go
  vulnerable: |
    db.Exec("UPDATE orders SET status = 'cancelled' WHERE id = ?", order)
  secure: |
    db.Exec("UPDATE orders SET status = 'cancelled' WHERE id = ? AND status IN ('new', 'paid')", order)
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/841.html
