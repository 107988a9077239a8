title: XML external entity or inclusion in {input}
category: injection
subcategory: xxe
cwe: CWE-611
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:L
rated_by_identity: true
description: >-
  The XML parser behind {route} loads the external entities that a request
  declares.
impact: >-
  A caller can read the server's files and make it send requests to systems that
  only it can reach.
controls: injection
remedy: >-
  Make the parser refuse document type declarations. If they are needed, turn
  off external general and parameter entities, external DTDs and XInclude.
example:
  language: java
  vulnerable: |
    var factory = DocumentBuilderFactory.newInstance();
  secure: |
    var factory = DocumentBuilderFactory.newInstance();
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
references:
  - https://cwe.mitre.org/data/definitions/611.html
