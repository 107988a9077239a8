title: A file uploaded in {input} is served as a page
category: xss
subcategory: file_upload
cwe: CWE-434
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:H/I:L/A:N
rated_by_identity: true
description: >-
  {route} takes HTML or SVG in the {input}, and the application serves it from its
  own origin with a type that makes a browser run its scripts.
impact: >-
  Script runs as everyone who opens the file's address. It can read what they see
  and act in their accounts.
variants:
  trusted:
    title: A privileged user can upload a page in {input}
    cvss: CVSS:3.1/AV:N/AC:L/PR:H/UI:R/S:U/C:L/I:L/A:N
    impact: >-
      Whoever has such an account, or takes one over, can run script as everyone who
      opens the file, administrators included. If the role is trusted that far,
      accept the risk.
controls: injection
remedy: >-
  Serve uploads from a separate domain, or as attachments with a type that you
  choose and a sandboxing Content Security Policy. Take only the formats that you
  need: SVG and XML can hold script too. Then delete the files that the scan lists
  as left.
example:
  language: go
  vulnerable: |
    http.ServeFile(w, r, stored)
  secure: |
    w.Header().Set("Content-Disposition", "attachment")
    w.Header().Set("Content-Security-Policy", "sandbox")
    w.Header().Set("X-Content-Type-Options", "nosniff")
    http.ServeFile(w, r, stored)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/File_Upload_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/434.html
