title: Expired JSON Web Tokens are accepted
category: authentication
subcategory: jwt_expiry_unchecked
cwe: CWE-613
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:L/A:N
description: >-
  The site accepts a token long after the time in its exp claim.
impact: >-
  A token that was stolen, or left in a log, works for ever.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Require and check exp on every request, with a leeway of a minute or so.
  Renew short tokens with a refresh token that can be revoked.
example:
  language: go
  vulnerable: |
    token, err := jwt.Parse(text, keyFunc, jwt.WithoutClaimsValidation())
  secure: |
    token, err := jwt.Parse(text, keyFunc, jwt.WithValidMethods([]string{"RS256"}), jwt.WithExpirationRequired())
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/JSON_Web_Token_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/613.html
