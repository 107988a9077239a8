title: Session ids in {input} can be predicted
category: authentication
subcategory: predictable_session_id
cwe: CWE-340
cvss: CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:N
description: >-
  The site makes the value of {input} from a counter or the time. Encoding or
  hashing such a number hides nothing.
impact: >-
  Whoever is issued one id can work out those of other visitors, and take over
  any session that rests on it.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Use the framework's sessions, or make each id from at least 128 bits of a
  cryptographic random source. End the sessions that have the old ids.
example:
  language: go
  vulnerable: |
    id := strconv.FormatInt(time.Now().Unix(), 10)
  secure: |
    id := rand.Text() // crypto/rand
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Session_Management_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/340.html
