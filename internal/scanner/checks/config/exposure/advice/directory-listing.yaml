title: Folder listed at {route}
category: misconfiguration
subcategory: directory_listing
cwe: CWE-548
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
rated_by_identity: true
description: >-
  The server lists the files in {route}.
impact: >-
  Visitors can find files that no page links to, such as backups, uploads and
  internal documents.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Turn off listings, and move files that are not public out of the served
  folders. Look at what the folder holds, and in the access logs for earlier
  downloads.
example:
  language: nginx
  vulnerable: |
    location /files/ { autoindex on; }
  secure: |
    location /files/ { autoindex off; }
references:
  - https://cwe.mitre.org/data/definitions/548.html
