title: Stored cross-site scripting in {input}
category: xss
subcategory: stored_xss
cwe: CWE-79
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:H/I:L/A:N
rated_by_identity: true
description: >-
  {route} stores the {input}, and a page later shows it without the encoding that
  the place needs, so a browser reads part of the value as code.
impact: >-
  Script runs as everyone who opens that page, staff included, with no crafted
  link. It can read what they see and act in their accounts.
variants:
  trusted:
    title: A privileged user can store script in {input}
    subcategory: privileged_markup
    cvss: CVSS:3.1/AV:N/AC:L/PR:H/UI:R/S:U/C:L/I:L/A:N
    description: >-
      {route} stores the {input} of a privileged user as markup, and a page later
      runs its script. Other users were not able to do that, so it may be meant, as
      where editors may post HTML.
    impact: >-
      Whoever has such an account, or takes one over, can run script as everyone who
      opens that page, administrators included. If the role is trusted that far,
      accept the risk.
controls: injection
remedy: >-
  Escape stored values where they are shown, with a template engine that escapes
  by context. Pass rich text through a sanitiser with a list of allowed elements.
  Then delete the entries that hold the scan's marker.
example:
  language: go
  vulnerable: |
    fmt.Fprintf(w, "<li>%s</li>", comment.Text)
  secure: |
    page := template.Must(template.New("").Parse(`<li>{{.Text}}</li>`))
    err := page.Execute(w, comment)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Cross_Site_Scripting_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/79.html
