title: The signature of JSON Web Tokens is not checked
category: authentication
subcategory: jwt_signature_bypass
cwe: CWE-347
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N
description: >-
  The site reads the claims of a token without verifying its signature.
impact: >-
  Anyone can act as any user, an administrator included, without a password.
variants:
  none:
    title: Unsigned JSON Web Tokens are accepted
    description: >-
      The site accepts a token whose header names the algorithm none.
  confusion:
    title: JSON Web Tokens can be signed with the public key
    description: >-
      The site lets a token's header choose HMAC, and then uses its published
      RSA key as the secret.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Verify each token with a current library, against one algorithm that the
  server fixes. Never let the token's header choose the algorithm or the key.
example:
  language: go
  vulnerable: |
    token, _, err := jwt.NewParser().ParseUnverified(text, claims)
  secure: |
    token, err := jwt.Parse(text, keyFunc, jwt.WithValidMethods([]string{"RS256"}), jwt.WithExpirationRequired())
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/JSON_Web_Token_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/347.html
