title: The request chooses the host of the reset link from {route}
category: authentication
subcategory: reset_poisoning
cwe: CWE-640
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:N
description: >-
  {route} builds the link for a password reset from X-Forwarded-Host.
impact: >-
  An attacker can have the site mail a user a link to the attacker's host. One
  click gives away the token, and so the account.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Build links from an address in the configuration. Have the proxy drop
  forwarding headers that clients send.
example:
  language: go
  vulnerable: |
    link := "https://" + r.Header.Get("X-Forwarded-Host") + "/reset?token=" + token
  secure: |
    link := config.PublicURL + "/reset?token=" + token
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Forgot_Password_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/640.html
