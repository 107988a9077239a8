title: WebSocket accepts any site's page
category: access_control
subcategory: websocket_origin
cwe: CWE-1385
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:L/A:N
description: >-
  The WebSocket at {route} knows its user by cookies, and does not check the
  Origin of the page that opens it.
impact: >-
  A page that the user visits can open the socket as that user and read its
  messages, wherever the browser sends the cookies along: from any site with
  SameSite=None, and from a sibling domain in any case.
owasp: ["A01:2021", "A01:2025"]
controls: access_control
remedy: >-
  Refuse a handshake whose Origin is not on a fixed list, and set SameSite on the
  session's cookie.
example:
  language: go
  vulnerable: |
    websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
  secure: |
    websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{"app.example.com"}})
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/WebSocket_Security_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/1385.html
