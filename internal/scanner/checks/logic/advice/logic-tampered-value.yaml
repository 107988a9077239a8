title: "The client decides a value that the server should at {route}"
category: business_logic
subcategory: tampered_value
cwe: CWE-472
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} trusts the {input}, which any user can change.
impact: >-
  A user can choose a value, such as a price, that the business meant to set.
controls: business_logic
remedy: >-
  Look the value up on the server from the id of what it belongs to, and ignore what the request says.
example:
  language: go
  vulnerable: |
    total += request.Price * request.Quantity
  secure: |
    total += catalogue.Price(request.ProductID) * request.Quantity
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/472.html
