title: Content Security Policy is missing
category: misconfiguration
subcategory: missing_csp
cwe: CWE-693
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:N/I:L/A:N
description: >-
  Pages are served without an enforced Content Security Policy.
impact: >-
  This is no way in by itself, but should markup ever be injected into a page,
  nothing stops the browser from running the script in it.
variants:
  weak:
    title: Content Security Policy does not stop injected script
    subcategory: weak_csp
    description: >-
      Pages have a Content Security Policy, but one that lets injected script
      run.
owasp: ["A05:2021", "API8:2023"]
controls: misconfiguration
remedy: >-
  Allow scripts by a fresh nonce in each reply, or by hash, and drop
  'unsafe-inline', wildcards and bare schemes from script-src. Try the policy
  with Content-Security-Policy-Report-Only first, then enforce it.
example:
  language: go
  vulnerable: |
    w.Header().Set("Content-Security-Policy", "script-src * 'unsafe-inline'")
  secure: |
    nonce := rand.Text() // also goes in each <script nonce="...">
    w.Header().Set("Content-Security-Policy",
        "script-src 'nonce-"+nonce+"' 'strict-dynamic'; object-src 'none'; base-uri 'none'")
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Content_Security_Policy_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/693.html
