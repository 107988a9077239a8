title: Path traversal or file inclusion in {input}
category: access_control
subcategory: path_traversal
cwe: CWE-22
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
rated_by_identity: true
description: >-
  {route} uses the {input} as the name of a file and does not keep it inside
  the intended folder.
impact: >-
  A caller can read the files that the server's process can read, such as
  source code, configuration and keys. Where the file is included as code, this
  can lead to running commands on the server.
variants:
  existence:
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
    impact: >-
      A caller can learn which files exist anywhere on the server. No content was
      shown, but whatever the page does with its file, it may do with any.
controls: access_control
remedy: >-
  Let callers name a file by an id that the server maps to a path. If they must
  give a name, open it through an interface that cannot leave the folder.
  Removing "../" from the name is not enough.
example:
  language: go
  vulnerable: |
    file, err := os.Open(filepath.Join("samples", r.FormValue("file")))
  secure: |
    // OpenInRoot refuses names and links that lead out of the folder.
    file, err := os.OpenInRoot("samples", r.FormValue("file"))
references:
  - https://owasp.org/www-community/attacks/Path_Traversal
  - https://cwe.mitre.org/data/definitions/22.html
