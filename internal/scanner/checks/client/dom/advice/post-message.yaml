title: Another site's message is run as code
category: xss
subcategory: post_message
cwe: CWE-346
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  A listener on {route} accepts a message from a made-up origin, and passes its
  content to a place where the browser reads it as markup or code.
impact: >-
  Any site that the user visits can open or frame this page, post to it and run
  script as that user.
variants:
  hindered:
    title: Another site's message reaches a dangerous sink
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:L/A:N
    impact: >-
      No script ran in Chromium, but any site can put content of its own into the
      page, and a looser policy would let it run.
controls: injection
remedy: >-
  Compare event.origin with whole origins from a fixed list; includes, startsWith
  and unanchored patterns also match other sites. Treat the content as text.
example:
  language: javascript
  vulnerable: |
    addEventListener("message", (e) => { box.innerHTML = e.data.html; });
  secure: |
    addEventListener("message", (e) => {
      if (e.origin === "https://app.example.com") box.textContent = e.data.text;
    });
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/HTML5_Security_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/346.html
