title: A session still works after logging out
category: authentication
subcategory: session_not_invalidated
cwe: CWE-613
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:L/A:N
description: >-
  Logging out removes the cookie from the browser, but the server goes on
  accepting it.
impact: >-
  A stolen session cannot be ended by its user, and lasts until it expires.
variants:
  stateless:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N
    description: >-
      The session seems to be a signed cookie of which the server keeps no
      record, so logging out cannot end a copy of it.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Delete the session on the server at logout. For a signed cookie, keep a
  session id or a version in it that the server checks and can revoke, and
  give it a short life.
example:
  language: go
  vulnerable: |
    http.SetCookie(w, &http.Cookie{Name: "sid", MaxAge: -1})
  secure: |
    sessions.Delete(cookie.Value)
    http.SetCookie(w, &http.Cookie{Name: "sid", MaxAge: -1})
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Session_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/613.html
