title: The site's certificate cannot be trusted
category: misconfiguration
subcategory: tls_certificate
cwe: CWE-295
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:L/A:N
description: The site's server presents a certificate that clients should refuse.
impact: >-
  Clients can connect only by skipping the check, and then cannot tell this
  server from one that stands in its place.
owasp: ["API8:2023"]
controls: encryption
remedy: >-
  Get a certificate from an authority that the clients trust, with an ECDSA key
  or an RSA key of at least 2048 bits, and renew it automatically.
example:
  language: shell
  vulnerable: |
    openssl req -x509 -newkey rsa:1024 -keyout key.pem -out cert.pem
  secure: |
    certbot certonly --key-type ecdsa -d shop.example.com
references:
  - https://cwe.mitre.org/data/definitions/295.html
