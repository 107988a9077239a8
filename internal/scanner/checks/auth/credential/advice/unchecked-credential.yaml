title: Any made-up credential is accepted
category: authentication
subcategory: authentication_bypass
cwe: CWE-287
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:L/A:N
description: >-
  The site checks that a request has a token or a cookie, and not that it is
  valid.
impact: >-
  Anyone can read what is meant for members, without an account.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Look up or verify the credential on every request, in one place before all
  protected routes, and refuse the request when that fails for any reason.
example:
  language: go
  vulnerable: |
    if r.Header.Get("Authorization") == "" {
        http.Error(w, "log in", http.StatusUnauthorized)
        return
    }
  secure: |
    user, err := sessions.Verify(r.Header.Get("Authorization"))
    if err != nil {
        http.Error(w, "log in", http.StatusUnauthorized)
        return
    }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Authentication_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/287.html
