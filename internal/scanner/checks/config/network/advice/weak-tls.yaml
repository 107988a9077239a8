title: TLS on {input} accepts weak settings
category: misconfiguration
subcategory: weak_tls
cwe: CWE-327
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N
description: The server on {input} completed a handshake that offered nothing sound.
impact: >-
  Someone on the path may recover parts of the traffic of clients that still
  use these settings.
variants:
  version:
    title: TLS on {input} accepts a version before 1.2
  cipher:
    title: TLS on {input} accepts a broken cipher
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:N/A:N
controls: encryption
remedy: Accept only TLS 1.2 and 1.3, with AES-GCM or ChaCha20 ciphers.
example:
  language: nginx
  vulnerable: |
    ssl_protocols TLSv1 TLSv1.1 TLSv1.2;
    ssl_ciphers ALL;
  secure: |
    ssl_protocols TLSv1.2 TLSv1.3;
    ssl_ciphers ECDHE+AESGCM:ECDHE+CHACHA20;
references:
  - https://www.rfc-editor.org/rfc/rfc8996
  - https://cwe.mitre.org/data/definitions/327.html
