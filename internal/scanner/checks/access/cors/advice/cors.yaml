title: Other sites may read private data from {route}
category: access_control
subcategory: cors_misconfiguration
cwe: CWE-942
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:H/I:N/A:N
description: >-
  {route} grants a foreign origin cross-origin access with credentials, and
  its reply to a signed-in user is not the one that a stranger gets.
impact: >-
  A page on another site can read this reply in the name of a signed-in
  visitor, with any personal data or anti-forgery token in it, wherever the
  browser attaches the visitor's credentials. SameSite cookies narrow this to
  pages on sibling domains.
variants:
  token:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:N/A:N
    impact: >-
      The scan signed in with a header that browsers do not attach by
      themselves. If this route also accepts a cookie, a page on another site
      can read the reply in the name of a signed-in visitor.
owasp: ["API8:2023"]
controls: access_control
remedy: >-
  Compare the whole Origin header with a fixed list before granting access.
  Never list null, which any sandboxed frame can present. Send Vary: Origin so
  that caches keep the answers apart.
example:
  language: go
  vulnerable: |
    w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
    w.Header().Set("Access-Control-Allow-Credentials", "true")
  secure: |
    w.Header().Add("Vary", "Origin")
    if origin := r.Header.Get("Origin"); slices.Contains(trustedOrigins, origin) {
        w.Header().Set("Access-Control-Allow-Origin", origin)
        w.Header().Set("Access-Control-Allow-Credentials", "true")
    }
references:
  - https://developer.mozilla.org/en-US/docs/Web/HTTP/Guides/CORS
  - https://cwe.mitre.org/data/definitions/942.html
