title: The service on {input} takes passwords without encryption
category: misconfiguration
subcategory: cleartext_service
cwe: CWE-319
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:H/A:N
description: The service on {input} offers its users no encrypted connection.
impact: >-
  Anyone on the path between a user and the host can read the user's password
  and all that follows it.
controls: encryption
remedy: >-
  Replace Telnet with SSH and FTP with SFTP, or make the FTP server require
  TLS. Then change the passwords that were used with the service.
example:
  language: text
  vulnerable: |
    # vsftpd.conf
    ssl_enable=NO
  secure: |
    # vsftpd.conf
    ssl_enable=YES
    force_local_logins_ssl=YES
    force_local_data_ssl=YES
references:
  - https://cwe.mitre.org/data/definitions/319.html
