title: File with secrets exposed at {route}
category: misconfiguration
subcategory: exposed_secrets
cwe: CWE-538
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
rated_by_identity: true
description: >-
  The server hands out {route}, which is not meant for visitors.
impact: >-
  Files of this kind hold passwords, keys or tokens, which open the systems
  behind the application to whoever downloads them.
variants:
  repository:
    title: Version control data exposed at {route}
    subcategory: exposed_repository
    cwe: CWE-527
    impact: >-
      The application's source and its history, with any secret ever committed,
      can usually be rebuilt from this folder.
  backup:
    title: Backup exposed at {route}
    subcategory: exposed_backup
    cwe: CWE-530
    impact: >-
      Backups and dumps give away source code, configuration or stored records
      without any of the application's access checks.
  diagnostics:
    title: Server details exposed at {route}
    subcategory: exposed_diagnostics
    cwe: CWE-200
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
    impact: >-
      Versions, paths, settings and environment variables help to plan an
      attack, and sometimes include credentials.
owasp: ["A01:2021", "A01:2025", "API8:2023"]
controls: misconfiguration
remedy: >-
  Take the file out of what is deployed, and serve only a folder of public
  assets. Treat every secret in it as known and replace it, then look in the
  access logs for earlier downloads.
example:
  language: nginx
  vulnerable: |
    root /srv/app;
  secure: |
    root /srv/app/public;
    location ~ /\.(?!well-known/) { return 404; }
references:
  - https://cwe.mitre.org/data/definitions/538.html
  - https://cwe.mitre.org/data/definitions/530.html
