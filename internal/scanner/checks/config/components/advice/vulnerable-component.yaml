title: Known flaws in {input}
category: misconfiguration
subcategory: vulnerable_components
cwe: CWE-1395
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:C/C:L/I:L/A:N
description: >-
  The site loads a version of the {input} for which flaws have been published.
  They were not tried, and a copy that was patched under the same version may
  not have them.
impact: >-
  If the site hands untrusted data to a flawed function, an attacker may be able
  to run script in its pages or to disturb them.
variants:
  critical:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:H/I:H/A:H
  minor:
    cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N
owasp: ["A06:2021"]
controls: misconfiguration
remedy: >-
  Upgrade the library to its current release, or replace it if it is no longer
  maintained. Install it with a package manager, and have the build report
  published flaws.
example:
  language: html
  vulnerable: |
    <script src="/js/jquery-1.12.4.min.js"></script>
  secure: |
    <script src="/js/jquery-3.7.1.min.js"></script>
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Vulnerable_Dependency_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/1395.html
