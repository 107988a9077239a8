title: WebSocket gives private data to strangers
category: authentication
subcategory: websocket_authentication
cwe: CWE-306
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
description: >-
  The WebSocket at {route} sends personal data or a secret to a client that has not signed in.
impact: >-
  Anyone who can reach the socket reads what it sends to members.
controls: authentication
remedy: >-
  Check the session before accepting the handshake, send each client only its own
  user's messages, and close the socket when the session ends.
example:
  language: go
  vulnerable: |
    mux.HandleFunc("/live", serveSocket)
  secure: |
    mux.Handle("/live", requireSession(http.HandlerFunc(serveSocket)))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/WebSocket_Security_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/306.html
