title: "The server fetches any address in the {input}"
category: injection
subcategory: ssrf
cwe: CWE-918
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:L/I:L/A:N
rated_by_identity: true
description: >-
  {route} makes the server request the address in the {input}.
impact: >-
  Unless the fetch is confined, a caller can reach what only the server can:
  internal services, and the cloud's metadata address with its credentials.
owasp: ["API7:2023"]
controls: injection
remedy: >-
  Fetch only from a fixed list of hosts. Where any public address must work,
  check the resolved address at the moment of connecting, on every redirect, and
  refuse private and link-local ranges.
example:
  language: go
  vulnerable: |
    resp, err := http.Get(r.FormValue("url"))
  secure: |
    u, err := url.Parse(r.FormValue("url"))
    if err != nil || u.Scheme != "https" || !slices.Contains(allowedHosts, u.Host) {
        http.Error(w, "unknown host", http.StatusBadRequest)
        return
    }
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Server_Side_Request_Forgery_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/918.html
