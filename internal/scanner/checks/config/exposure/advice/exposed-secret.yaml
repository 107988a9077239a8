title: Secret in a page or script
category: misconfiguration
subcategory: exposed_secrets
cwe: CWE-798
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N
rated_by_identity: true
description: >-
  A page or script that the site sends to browsers holds a secret key.
impact: >-
  Whoever loads it can use the key, with all of its rights, on the service that
  issued it.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Revoke the key and issue a new one, then look in the issuer's logs for its
  use. Keep the new key on the server and make its calls from there. Bundlers
  copy some environment variables into scripts, so check those too.
example:
  language: javascript
  vulnerable: |
    fetch("https://payments.example/charges", {
      headers: { Authorization: `Bearer ${process.env.PUBLIC_PAYMENT_KEY}` },
    });
  secure: |
    fetch("/api/charges"); // The server adds the key.
references:
  - https://cwe.mitre.org/data/definitions/798.html
