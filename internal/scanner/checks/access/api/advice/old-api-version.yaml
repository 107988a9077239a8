title: "An old version of the API lacks the present one's guard at {route}"
category: access_control
subcategory: old_api_version
cwe: CWE-862
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N
description: >-
  {route} is still served, and gives a user data that the route's later version
  refuses them.
impact: >-
  Any user can get round the access control by changing the version in the
  address.
variants:
  anonymous:
    cwe: CWE-306
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
    description: >-
      {route} is still served, and needs no login, as the route's later version
      does.
    impact: >-
      Anyone can read users' data by changing the version in the address.
owasp: ["API9:2023"]
controls: access_control
remedy: >-
  Retire the old version, or put it behind the same checks. Keep a list of the
  versions that are deployed, and mend each when one is mended.
example:
  language: go
  vulnerable: |
    mux.Handle("/v1/", v1)
    mux.Handle("/v2/", authorize(v2))
  secure: |
    mux.Handle("/v1/", authorize(v1))
    mux.Handle("/v2/", authorize(v2))
references:
  - https://owasp.org/API-Security/editions/2023/en/0xa9-improper-inventory-management/
  - https://cwe.mitre.org/data/definitions/862.html
