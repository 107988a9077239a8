title: Command injection in {input}
category: injection
subcategory: command_injection
cwe: CWE-78
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
rated_by_identity: true
description: >-
  {route} makes the {input} part of a command line, so a shell runs what the
  caller writes there.
impact: >-
  A caller can run any program as the application's account, read its secrets
  and reach whatever the server can reach.
controls: injection
remedy: >-
  Use a library in place of the program, or start the program without a shell
  and pass the value as an argument of its own, after --. Check the value
  against the form that it must have. Removing separators is not enough, since a
  shell has many.
example:
  language: python
  vulnerable: |
    subprocess.run("ping -c 1 " + host, shell=True)
  secure: |
    address = str(ipaddress.ip_address(host))
    subprocess.run(["ping", "-c", "1", "--", address])
references:
  - https://cwe.mitre.org/data/definitions/78.html
