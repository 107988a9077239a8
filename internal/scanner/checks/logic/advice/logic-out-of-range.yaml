title: "A value outside its limits takes effect at {route}"
category: business_logic
subcategory: out_of_range
cwe: CWE-1284
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} acts on a number in the {input} that the business does not allow.
impact: >-
  A user can pass a limit, or turn a charge into a credit with a negative number.
owasp: ["A04:2021", "A06:2025"]
controls: business_logic
remedy: >-
  Check both limits on the server before anything is changed. A limit in the page's form binds no one.
example:
  language: go
  vulnerable: |
    total += item.Price * quantity
  secure: |
    if quantity < 1 || quantity > maxQuantity {
        return errQuantity
    }
    total += item.Price * quantity
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/1284.html
