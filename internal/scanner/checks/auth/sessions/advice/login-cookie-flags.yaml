title: The login sets {input} without protective attributes
category: authentication
subcategory: insecure_cookie
cwe: CWE-1004
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
description: >-
  The login sets the session in {input} without HttpOnly, or without Secure
  over HTTPS.
impact: >-
  Without HttpOnly, any injected script can read the session. Without Secure,
  it travels in the clear on any plain HTTP request.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Set HttpOnly, Secure and SameSite on the cookie wherever the login sets it.
example:
  language: go
  vulnerable: |
    http.SetCookie(w, &http.Cookie{Name: "sid", Value: id})
  secure: |
    http.SetCookie(w, &http.Cookie{Name: "sid", Value: id, HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode})
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Session_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/1004.html
