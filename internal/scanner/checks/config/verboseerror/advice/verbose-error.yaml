title: Errors show stack traces
category: misconfiguration
subcategory: verbose_errors
cwe: CWE-209
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N
rated_by_identity: true
description: >-
  When a request fails, the reply holds a stack trace or a debug page.
impact: >-
  File paths, library versions and pieces of code help to plan an attack. Some
  debug pages also show settings or offer a console.
owasp: ["API8:2023"]
controls: misconfiguration
remedy: >-
  Turn off debug mode in production. Log the details of an error on the server,
  and answer with a short message and an id for the log entry. Answer a
  malformed value with status 400.
example:
  language: javascript
  vulnerable: |
    app.use((err, req, res, next) => res.status(500).send(err.stack));
  secure: |
    app.use((err, req, res, next) => {
      log.error(err);
      res.status(500).send("Something went wrong.");
    });
references:
  - https://cwe.mitre.org/data/definitions/209.html
