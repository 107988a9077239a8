title: Session token kept in {input}
category: misconfiguration
subcategory: client_side_storage
cwe: CWE-922
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
description: >-
  The application keeps a secret in {input}, where every script of the origin can read it.
impact: >-
  One scripting flaw or compromised library can take the token and use it from
  elsewhere. It also stays on a shared computer after the browser is closed.
variants:
  password:
    title: Password kept in {input}
    cwe: CWE-312
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:N/A:N
    impact: >-
      One scripting flaw, compromised library or later user of the computer can
      read the password, which outlasts the session and may be used elsewhere.
controls: authentication
remedy: >-
  Never store a password in the browser. Keep the session in a cookie with
  HttpOnly, Secure and SameSite, or keep a short-lived token in memory only.
example:
  language: javascript
  vulnerable: |
    localStorage.setItem("token", (await reply.json()).token);
  secure: |
    // The reply sets an HttpOnly cookie, and scripts never see it.
    await fetch("/login", { method: "POST", body: form });
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/HTML5_Security_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/922.html
