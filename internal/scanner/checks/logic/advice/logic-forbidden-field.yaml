title: "The client can set a field that the server should at {route}"
category: business_logic
subcategory: forbidden_field
cwe: CWE-915
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
rated_by_identity: true
description: >-
  {route} copies the {input} from the request into the record.
impact: >-
  A user can give a record a state or a value that only the application should, and pass over the steps that lead to it.
owasp: ["A04:2021", "A06:2025"]
controls: business_logic
remedy: >-
  Decode the request into a type that has only the fields which clients may set.
example:
  language: go
  vulnerable: |
    var order Order
    json.NewDecoder(r.Body).Decode(&order)
  secure: |
    var asked struct{ Item string }
    json.NewDecoder(r.Body).Decode(&asked)
    order := Order{Item: asked.Item, Status: Draft}
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Mass_Assignment_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/915.html
