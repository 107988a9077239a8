title: The service on {input} asks for no credentials
category: misconfiguration
subcategory: unprotected_service
cwe: CWE-306
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
description: >-
  A data store or control interface on {input} serves anyone who can connect
  to it.
impact: >-
  Whoever reaches the port can usually read, change and delete what the service
  holds. With a container engine, that is the whole host.
variants:
  ftp:
    title: The FTP server on {input} lets anyone in
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
    description: The FTP server on {input} accepts the anonymous user.
    impact: Anyone who reaches the port can read the files that the server offers to that user.
controls: misconfiguration
remedy: >-
  Bind the service to loopback or a private network, close the port in the
  firewall, and turn on the service's own authentication.
example:
  language: text
  vulnerable: |
    # redis.conf
    bind 0.0.0.0
    protected-mode no
  secure: |
    # redis.conf
    bind 127.0.0.1
    protected-mode yes
    aclfile /etc/redis/users.acl
references:
  - https://cwe.mitre.org/data/definitions/306.html
