title: Open redirect in {input}
category: access_control
subcategory: open_redirect
cwe: CWE-601
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  {route} sends the browser to whichever site the {input} names.
impact: >-
  A link that begins with this site's trusted address can end on a phishing
  page. In a sign-in flow the redirect can also carry authorisation codes or
  tokens to another site.
controls: access_control
remedy: >-
  Redirect only to destinations from a fixed list, or compare the parsed host
  with the hosts that you own. A test of the first characters is not enough:
  browsers read //host and /\host as other sites.
example:
  language: go
  vulnerable: |
    http.Redirect(w, r, r.FormValue("next"), http.StatusFound)
  secure: |
    destinations := map[string]string{"basket": "/basket", "help": "/help"}
    http.Redirect(w, r, cmp.Or(destinations[r.FormValue("next")], "/"), http.StatusFound)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Unvalidated_Redirects_and_Forwards_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/601.html
