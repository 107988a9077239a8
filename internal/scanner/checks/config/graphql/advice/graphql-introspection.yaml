title: GraphQL introspection enabled at {route}
category: misconfiguration
subcategory: graphql_introspection
cwe: CWE-200
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N
rated_by_identity: true
description: >-
  {route} describes its whole schema to a caller who asks.
impact: >-
  The schema shows operations and fields that no page uses, which helps to find
  one that lacks an access check. For an API that is meant to be public this may
  be intended.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Turn off introspection in production, and give developers the schema as a
  file. Check access in every resolver as well, since names can be guessed.
example:
  language: javascript
  vulnerable: |
    new ApolloServer({ schema, introspection: true });
  secure: |
    new ApolloServer({ schema, introspection: false });
references:
  - https://cwe.mitre.org/data/definitions/200.html
