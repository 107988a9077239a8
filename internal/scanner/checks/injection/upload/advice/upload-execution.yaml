title: The server runs a file uploaded in {input}
category: injection
subcategory: file_upload
cwe: CWE-434
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
rated_by_identity: true
description: >-
  {route} stores the file in the {input} where the server runs it as a script
  when its address is requested.
impact: >-
  Whoever can upload a file can run code with the application's rights, and so
  read and change all of its data.
controls: injection
remedy: >-
  Store uploads outside the folders that the server runs scripts from, under a
  name that you choose, with an extension from a short list. Trust neither the
  declared type nor the file's first bytes. Then delete the files that the scan
  lists as left.
example:
  language: php
  vulnerable: |
    move_uploaded_file($file['tmp_name'], 'uploads/' . $file['name']);
  secure: |
    $extension = strtolower(pathinfo($file['name'], PATHINFO_EXTENSION));
    if (!in_array($extension, ['png', 'jpg'], true)) exit('Only PNG and JPEG.');
    move_uploaded_file($file['tmp_name'], '/srv/uploads/' . bin2hex(random_bytes(16)) . ".$extension");
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/File_Upload_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/434.html
