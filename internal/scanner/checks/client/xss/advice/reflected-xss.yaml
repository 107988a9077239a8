title: Reflected cross-site scripting in {input}
category: xss
subcategory: reflected_xss
cwe: CWE-79
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  {route} writes the {input} into its page without the encoding that the place
  needs, so a browser reads part of the value as code.
impact: >-
  Whoever gets a user to open a crafted link or submit a crafted form runs
  script as that user: it can read the page, act in the account and show a
  false login prompt at the site's own address.
variants:
  indirect:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:C/C:L/I:L/A:N
    impact: >-
      Script placed in this value runs as the user. A plain link cannot set it,
      so an attack needs a second step, such as a cookie set from a sibling
      domain or a cache that keeps the reply.
  embedded:
    title: Embedded content is loaded from the host in {input}
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:L/A:N
    description: >-
      {route} loads a style sheet or an object from whichever host the {input} names.
    impact: >-
      A crafted link puts another site's content into the page. A style sheet can
      disguise controls and read attributes; an object can show a false prompt.
controls: injection
remedy: >-
  Render pages with a template engine that escapes by context, and keep its
  escaping on. Quote every attribute, pass data to scripts as JSON or in data
  attributes, and accept only http and https in links. Do not rely on removing
  dangerous words from the input.
example:
  language: go
  vulnerable: |
    fmt.Fprintf(w, "<p>Results for %s</p>", r.FormValue("q"))
  secure: |
    // html/template chooses the escaping for each place.
    page := template.Must(template.New("").Parse(`<p>Results for {{.}}</p>`))
    err := page.Execute(w, r.FormValue("q"))
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Cross_Site_Scripting_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/79.html
