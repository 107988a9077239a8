title: The session id appears in addresses
category: authentication
subcategory: session_id_in_url
cwe: CWE-598
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:L/A:N
description: >-
  Links, forms or redirects carry the value that authenticates the user.
impact: >-
  Addresses are kept in histories, logs and Referer headers, and are shared.
  Whoever reads one has the session.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Carry the session only in a cookie or a header, and turn off URL rewriting.
  For a download, issue a token of its own that works once.
example:
  language: xml
  vulnerable: |
    <tracking-mode>URL</tracking-mode>
  secure: |
    <tracking-mode>COOKIE</tracking-mode>
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Session_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/598.html
