title: The authorization server at {route} sends codes to any address
category: authentication
subcategory: oauth_redirect_uri
cwe: CWE-601
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:N
description: >-
  {route} does not compare redirect_uri exactly with the addresses that the
  client registered.
impact: >-
  A link can send a logged-in user's code or token to the attacker, who then
  acts as that user.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Compare the whole redirect_uri with the registered ones as strings, and show
  an error, with no redirect, when none matches.
example:
  language: go
  vulnerable: |
    ok := strings.HasPrefix(redirectURI, client.Origin)
  secure: |
    ok := slices.Contains(client.RedirectURIs, redirectURI)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/OAuth2_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/601.html
