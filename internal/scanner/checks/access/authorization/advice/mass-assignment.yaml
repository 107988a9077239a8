title: "Users can raise their own role through {route}"
category: access_control
subcategory: mass_assignment
cwe: CWE-915
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H
description: >-
  {route} copies the {input} into the caller's own record.
impact: >-
  Any user can become an administrator.
variants:
  record:
    title: "Users can set a guarded member of their records through {route}"
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:L/A:N
    description: >-
      {route} copies the {input} into the record, although the application's
      own request leaves it out.
    impact: >-
      Any user can give their own records a standing that the application or a
      moderator should grant.
  owner:
    title: "Users can create records in another's name through {route}"
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:N/I:H/A:N
    description: >-
      {route} takes a new record's owner from the {input}, and not from the
      session.
    impact: >-
      Any user can put records into another's account, or publish them under
      another's name.
  sign-up:
    title: "Anyone can sign up with a raised role through {route}"
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H
    description: >-
      {route} copies the {input} into the new account.
    impact: >-
      Anyone can become an administrator.
owasp: ["API3:2023"]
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
