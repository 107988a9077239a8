title: The OAuth login at {route} is not bound to the browser
category: authentication
subcategory: oauth_missing_state
cwe: CWE-352
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:L/I:L/A:N
description: >-
  {route} asks for an authorization with no state, PKCE or nonce.
impact: >-
  Another site can complete a login in a visitor's browser with the attacker's
  account, or link that account to the visitor's.
variants:
  pkce:
    title: The OAuth login at {route} does not use PKCE
    subcategory: oauth_missing_pkce
    cwe: CWE-294
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
    description: >-
      {route} asks for a code with neither PKCE nor a nonce.
    impact: >-
      A code that leaks can be put into a login of the attacker's own, which
      then opens the account of its user.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Send a random state and a PKCE challenge with each request, keep both in the
  session, and check them at the callback.
example:
  language: go
  vulnerable: |
    address := config.AuthCodeURL("")
  secure: |
    session.State, session.Verifier = rand.Text(), oauth2.GenerateVerifier()
    address := config.AuthCodeURL(session.State, oauth2.S256ChallengeOption(session.Verifier))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/OAuth2_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/352.html
