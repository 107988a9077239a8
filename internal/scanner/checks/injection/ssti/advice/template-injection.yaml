title: Template injection in {input}
category: injection
subcategory: template_injection
cwe: CWE-1336
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
rated_by_identity: true
description: >-
  {route} makes the {input} part of the source of a template, so the server
  evaluates what the caller writes there.
impact: >-
  A caller can read whatever the template can, such as configuration and keys,
  and in most engines run code on the server.
variants:
  expression:
    title: Expression injection in {input}
    subcategory: expression_injection
    cwe: CWE-95
    description: >-
      {route} evaluates the {input} as code in the server's own language.
    impact: >-
      A caller can usually run any code as the application, with its secrets
      and its access to data.
owasp: ["A03:2021", "A05:2025"]
controls: injection
remedy: >-
  Keep templates and expressions fixed, and pass values to them as data. Parse
  data with a parser for its format, never with eval. If users must write
  templates, use an engine without logic or a sandbox, and give it only their
  own data.
example:
  language: python
  vulnerable: |
    render_template_string("Hello " + name)
  secure: |
    render_template_string("Hello {{ name }}", name=name)
references:
  - https://cwe.mitre.org/data/definitions/1336.html
