title: "A limit can be passed by requests that arrive together at {route}"
category: business_logic
subcategory: concurrent_requests
cwe: CWE-362
cvss: CVSS:3.1/AV:N/AC:H/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} checks its limit and then acts, and another request can pass the check in between.
impact: >-
  A user can gain a limited benefit several times by sending one request a few times at once.
owasp: ["A04:2021", "A06:2025"]
controls: business_logic
remedy: >-
  Make the check and the change one statement, or lock the record for both.
example:
  language: go
  vulnerable: |
    if !voucher.Used {
        credit(user, voucher.Amount)
        db.Exec("UPDATE vouchers SET used = true WHERE id = ?", voucher.ID)
    }
  secure: |
    result, _ := tx.Exec("UPDATE vouchers SET used = true WHERE id = ? AND NOT used", voucher.ID)
    if n, _ := result.RowsAffected(); n == 1 {
        credit(user, voucher.Amount)
    }
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/362.html
