title: HTTPS is not enforced by Strict-Transport-Security
category: misconfiguration
subcategory: hsts
cwe: CWE-319
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
description: >-
  Pages served over HTTPS do not tell browsers to refuse plain HTTP for this
  host.
impact: >-
  Someone on a visitor's network can answer a first request by HTTP, and keep
  the visitor on a connection that they can read.
owasp: ["API8:2023"]
controls: encryption
remedy: >-
  Send Strict-Transport-Security on every HTTPS reply. Begin with a short
  max-age, raise it to a year, and add includeSubDomains once every subdomain
  has HTTPS.
example:
  language: nginx
  vulnerable: |
    listen 443 ssl;
  secure: |
    listen 443 ssl;
    add_header Strict-Transport-Security "max-age=31536000" always;
references:
  - https://cwe.mitre.org/data/definitions/319.html
