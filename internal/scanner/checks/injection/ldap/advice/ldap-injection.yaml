title: LDAP injection in {input}
category: injection
subcategory: ldap_injection
cwe: CWE-90
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
rated_by_identity: true
description: >-
  {route} makes the {input} part of an LDAP search filter without escaping it.
impact: >-
  A caller can list entries of the directory, read their attributes one
  character at a time, and pass checks that rest on the filter.
controls: injection
remedy: >-
  Escape every value with the library's function for filters, or use a filter
  with parameters. Bind with an account that can read only the attributes that
  the application needs.
example:
  language: go
  vulnerable: |
    filter := "(uid=" + name + ")"
  secure: |
    filter := "(uid=" + ldap.EscapeFilter(name) + ")"
references:
  - https://cwe.mitre.org/data/definitions/90.html
