title: Session {input} can be read by scripts
category: authentication
subcategory: cookie_flags
cwe: CWE-1004
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
description: >-
  The {input} appears to hold a session, and is set without the attributes that
  protect one.
impact: >-
  Any script that runs in the page, injected or from a third party, can copy
  the cookie and take over the session from elsewhere.
variants:
  cleartext:
    title: Session {input} can be sent unencrypted
    cwe: CWE-614
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:N/A:N
    impact: >-
      One request to the site over plain HTTP, which anyone on the network path
      can provoke, gives away the cookie and with it the session.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Set HttpOnly, Secure and SameSite on every cookie that holds a session. A
  name that begins with __Host- makes browsers insist on Secure.
example:
  language: go
  vulnerable: |
    http.SetCookie(w, &http.Cookie{Name: "session", Value: id})
  secure: |
    http.SetCookie(w, &http.Cookie{
        Name: "__Host-session", Value: id, Path: "/",
        HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode,
    })
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Session_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/1004.html
  - https://cwe.mitre.org/data/definitions/614.html
