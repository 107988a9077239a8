title: Path traversal in the name of a file uploaded in {input}
category: injection
subcategory: file_upload
cwe: CWE-22
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:H/A:L
rated_by_identity: true
description: >-
  {route} uses the name of the file in the {input} as a path, so the sender chooses
  the folder that it is written to.
impact: >-
  An attacker can place files wherever the application may write, and may be able
  to replace its pages, its settings or its code.
controls: access_control
remedy: >-
  Store each upload under a name that you choose, and keep the sender's name only
  as a label. Removing "../" from it is not enough. Then delete the files that the
  scan lists as left.
example:
  language: python
  vulnerable: |
    file.save(os.path.join(UPLOADS, file.filename))
  secure: |
    file.save(os.path.join(UPLOADS, uuid.uuid4().hex))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/File_Upload_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/22.html
