title: Whole addresses are sent to other sites
category: misconfiguration
subcategory: referrer_policy
cwe: CWE-200
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
description: >-
  The site's Referrer-Policy makes browsers send a page's whole address to other
  sites, even by plain HTTP.
impact: >-
  Ids, search terms and tokens in an address reach every site that the page
  links to or loads from.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Set the policy to strict-origin-when-cross-origin or stricter, or remove the
  header.
example:
  language: nginx
  vulnerable: |
    add_header Referrer-Policy unsafe-url;
  secure: |
    add_header Referrer-Policy strict-origin-when-cross-origin;
references:
  - https://cwe.mitre.org/data/definitions/200.html
