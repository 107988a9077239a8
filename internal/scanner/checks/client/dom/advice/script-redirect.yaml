title: Open redirect by script from {input}
category: access_control
subcategory: open_redirect
cwe: CWE-601
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  A script on {route} sends the browser to whichever site the {input} names.
impact: >-
  A link that begins with this site's trusted address can end on a phishing page.
controls: access_control
remedy: >-
  Parse the destination with URL and compare its origin with your own. A test of
  the first characters is not enough: browsers read //host and /\host as other sites.
example:
  language: javascript
  vulnerable: |
    location.assign(next);
  secure: |
    const to = new URL(next, location.href);
    location.assign(to.origin === location.origin ? to.href : "/");
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Unvalidated_Redirects_and_Forwards_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/601.html
