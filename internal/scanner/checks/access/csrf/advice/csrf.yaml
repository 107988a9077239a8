title: "Another site can submit {route} in a member's name"
category: access_control
subcategory: csrf
cwe: CWE-352
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:N/I:H/A:N
description: >-
  {route} accepts a request that any other site's page can make a member's
  browser send.
impact: >-
  A member who visits a hostile page acts here without knowing it.
variants:
  unmarked:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:N/I:H/A:N
    impact: >-
      A member who visits a hostile page acts here without knowing it. The
      session cookie has no SameSite attribute: Chrome then mostly withholds it
      from such a request, and Firefox and Safari may not.
controls: access_control
remedy: >-
  Refuse writes whose Sec-Fetch-Site or Origin header shows another site, or
  require a token that is tied to the session. Set SameSite=Lax on the session
  cookie as well.
example:
  language: go
  vulnerable: |
    http.ListenAndServe(address, mux)
  secure: |
    http.ListenAndServe(address, http.NewCrossOriginProtection().Handler(mux))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Cross-Site_Request_Forgery_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/352.html
