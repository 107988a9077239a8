title: XPath injection in {input}
category: injection
subcategory: xpath_injection
cwe: CWE-643
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
rated_by_identity: true
description: >-
  {route} makes the {input} part of an XPath expression, so the caller chooses
  which nodes it selects.
impact: >-
  A caller can read the whole XML document, and pass any check that rests on the
  expression.
controls: injection
remedy: >-
  Keep the expression fixed and pass each value as an XPath variable. Where the
  library has no variables, select the nodes first and compare their values in
  code.
example:
  language: python
  vulnerable: |
    tree.xpath("//book[@genre='" + genre + "']")
  secure: |
    tree.xpath("//book[@genre=$genre]", genre=genre)
references:
  - https://cwe.mitre.org/data/definitions/643.html
