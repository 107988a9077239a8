title: "{route} gives away private fields of accounts"
category: access_control
subcategory: excessive_data_exposure
cwe: CWE-213
cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N
description: >-
  {route} returns more of an account's record than its reader should get.
impact: Whoever reads the reply learns what only the account's owner should know.
variants:
  password:
    title: "{route} gives away passwords"
    cwe: CWE-256
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:N
    impact: Whoever reads the reply can log in as those users, here and wherever they use the same password.
  public-password:
    title: "{route} gives away passwords without a login"
    cwe: CWE-256
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N
    impact: Whoever reads the reply can log in as those users, here and wherever they use the same password.
  hash:
    title: "{route} gives away password hashes"
    cwe: CWE-522
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N
    impact: Whoever reads the reply can guess the passwords offline, as fast as they like.
  public-hash:
    title: "{route} gives away password hashes without a login"
    cwe: CWE-522
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
    impact: Whoever reads the reply can guess the passwords offline, as fast as they like.
  token:
    title: "{route} gives away other users' tokens"
    cwe: CWE-522
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:N
    impact: Whoever reads the reply can act as those users.
  public-token:
    title: "{route} gives away other users' tokens without a login"
    cwe: CWE-522
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N
    impact: Whoever reads the reply can act as those users.
  personal:
    title: "{route} gives away other users' private data"
    cwe: CWE-359
    cvss: CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N
    impact: Whoever reads the reply learns what could serve for fraud or theft of identity.
  public-personal:
    title: "{route} gives away other users' private data without a login"
    cwe: CWE-359
    cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
    impact: Whoever reads the reply learns what could serve for fraud or theft of identity.
owasp: ["A01:2025", "API3:2023"]
controls: access_control
remedy: >-
  Encode a type that has only the fields which the caller may see, and never the
  stored record itself. Remove routes that were meant for debugging. Replace
  the passwords and tokens that were exposed.
example:
  language: go
  vulnerable: |
    json.NewEncoder(w).Encode(user)
  secure: |
    json.NewEncoder(w).Encode(publicUser{ID: user.ID, Name: user.Name})
references:
  - https://owasp.org/API-Security/editions/2023/en/0xa3-broken-object-property-level-authorization/
  - https://cwe.mitre.org/data/definitions/213.html
