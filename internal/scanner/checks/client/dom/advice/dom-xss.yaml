title: DOM cross-site scripting from {input}
category: xss
subcategory: dom_xss
cwe: CWE-79
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  A script on {route} passes the {input} to a place where the browser reads it
  as markup, code or the address of code.
impact: >-
  Whoever gets a user to open a crafted link or page runs script as that user.
  The value may never reach the server, so its logs and filters do not see it.
variants:
  indirect:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:C/C:L/I:L/A:N
    impact: >-
      Script placed in this value runs as the user. A link cannot set it, so an
      attack needs a second step, such as pasted text, a cookie from a sibling
      domain or another flaw that writes to storage.
  hindered:
    title: Unescaped flow from {input} into a dangerous sink
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
    impact: >-
      No script ran in Chromium, but the page's code does not prevent it. Another
      client, a looser policy or a later decoding of the value would let it run.
controls: injection
remedy: >-
  Write text with textContent, and pass markup through a sanitiser such as
  DOMPurify. Never give input to eval, Function or a timer. Parse an address with
  URL, and check its scheme and origin before using it. Trusted Types enforce this.
example:
  language: javascript
  vulnerable: |
    result.innerHTML = new URLSearchParams(location.search).get("q");
  secure: |
    result.textContent = new URLSearchParams(location.search).get("q");
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/DOM_based_XSS_Prevention_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/79.html
