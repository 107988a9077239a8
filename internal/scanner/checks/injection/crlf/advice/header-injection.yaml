title: Response header injection in {input}
category: injection
subcategory: header_injection
cwe: CWE-113
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  {route} copies the {input} into a header of its reply with its line breaks, so
  the caller can add headers.
impact: >-
  A crafted link can set cookies, weaken the page's protections or replace its
  content, and a cache may serve the result to others.
controls: injection
remedy: >-
  Set headers through the framework, which refuses line breaks, and
  percent-encode values that go into an address or a cookie. In a proxy's rules,
  do not copy the decoded path into a header.
example:
  language: nginx
  vulnerable: |
    return 302 https://example.com$uri;
  secure: |
    return 302 https://example.com$request_uri;
references:
  - https://cwe.mitre.org/data/definitions/113.html
