title: Pages can be framed by other sites
category: misconfiguration
subcategory: clickjacking
cwe: CWE-1021
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:N/I:L/A:N
description: >-
  Pages with links or controls do not tell browsers who may show them in a
  frame.
impact: >-
  Another site can lay an invisible copy of a page under its own, so that a
  visitor's clicks press this site's buttons.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Send Content-Security-Policy with frame-ancestors 'none', or with the origins
  that may embed the site, on every page. It must be a header: browsers ignore
  frame-ancestors in a meta element.
example:
  language: nginx
  vulnerable: |
    location / {
        proxy_pass http://app;
    }
  secure: |
    location / {
        proxy_pass http://app;
        add_header Content-Security-Policy "frame-ancestors 'none'" always;
    }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Clickjacking_Defense_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/1021.html
