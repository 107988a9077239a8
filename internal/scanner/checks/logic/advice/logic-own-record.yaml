title: "A user can act on their own record where another person must, at {route}"
category: business_logic
subcategory: own_record
cwe: CWE-863
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} checks what the user may do, but not whose record it is.
impact: >-
  One person can both ask for something and grant it, which defeats the second pair of eyes.
owasp: ["A04:2021", "A06:2025"]
controls: business_logic
remedy: >-
  Refuse the action when its user is the record's author, whatever their role.
example:
  language: go
  vulnerable: |
    if user.Role != Manager {
        return errForbidden
    }
  secure: |
    if user.Role != Manager || request.AuthorID == user.ID {
        return errForbidden
    }
references:
  - https://owasp.org/www-community/vulnerabilities/Business_logic_vulnerability
  - https://cwe.mitre.org/data/definitions/863.html
