title: Code injection in {input}
category: injection
subcategory: code_injection
cwe: CWE-94
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
rated_by_identity: true
description: >-
  {route} evaluates the {input} as code in the server's own language.
impact: >-
  A caller can usually run any code as the application, with its secrets and its
  access to data.
controls: injection
remedy: >-
  Never pass text from a request to eval, exec or their like. Parse data with a
  parser for its format, look names up in a table, and give formulas to an
  evaluator that knows only arithmetic.
example:
  language: python
  vulnerable: |
    options = eval(request.args["options"])
  secure: |
    options = json.loads(request.args["options"])
references:
  - https://owasp.org/www-community/attacks/Code_Injection
  - https://cwe.mitre.org/data/definitions/94.html
