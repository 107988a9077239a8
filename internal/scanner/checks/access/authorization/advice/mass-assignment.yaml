title: "Users can raise their own role through {route}"
category: access_control
subcategory: mass_assignment
cwe: CWE-915
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H
description: >-
  {route} copies the {input} into the caller's own record.
impact: >-
  Any user can become an administrator.
owasp: ["A01:2021", "A01:2025"]
controls: access_control
remedy: >-
  Decode the request into a type that has only the fields that users may change,
  and copy those one by one.
example:
  language: go
  vulnerable: |
    json.NewDecoder(r.Body).Decode(&user)
  secure: |
    var change struct{ Name string }
    json.NewDecoder(r.Body).Decode(&change)
    user.Name = change.Name
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Mass_Assignment_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/915.html
