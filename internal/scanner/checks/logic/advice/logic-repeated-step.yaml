title: "An action can be repeated more often than allowed at {route}"
category: business_logic
subcategory: repeated_step
cwe: CWE-837
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} does not remember that its work has been done.
impact: >-
  A user can gain a one-time benefit, such as a discount or a refund, as often as they like.
owasp: ["A04:2021", "A06:2025"]
controls: business_logic
remedy: >-
  Record the use in the transaction that grants the benefit, and let the database refuse a second one.
example:
  language: go
  vulnerable: |
    db.Exec("UPDATE orders SET total = total - ? WHERE id = ?", discount, order)
  secure: |
    // redemptions has UNIQUE (coupon, user_id)
    if _, err := tx.Exec("INSERT INTO redemptions (coupon, user_id) VALUES (?, ?)", coupon, user); err != nil {
        return errAlreadyUsed
    }
    tx.Exec("UPDATE orders SET total = total - ? WHERE id = ?", discount, order)
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/837.html
