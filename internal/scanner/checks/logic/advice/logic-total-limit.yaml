title: "A limit can be passed in several requests at {route}"
category: business_logic
subcategory: total_limit
cwe: CWE-770
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} holds each request against the limit, and not their sum.
impact: >-
  A user can take any amount by asking for it in parts.
owasp: ["A04:2021", "A06:2025"]
controls: business_logic
remedy: >-
  Add what has been granted so far to what is asked, in the transaction that grants it.
example:
  language: go
  vulnerable: |
    if amount > order.Paid {
        return errTooMuch
    }
  secure: |
    if order.Refunded+amount > order.Paid {
        return errTooMuch
    }
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/770.html
