title: "{route} gives the token for a password reset to whoever asks"
category: authentication
subcategory: reset_token_disclosure
cwe: CWE-640
cvss: CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N
description: >-
  The reply to a request for a reset at {route} holds the secret that should
  reach only the owner of the account.
impact: >-
  Anyone who knows a user's name or address can set that user's password.
owasp: ["API2:2023"]
controls: authentication
remedy: >-
  Send the token only to the address on record, and give the same reply for
  every name. Turn off any development mode that shows the mail. Revoke the
  tokens that are outstanding.
example:
  language: go
  vulnerable: |
    json.NewEncoder(w).Encode(reply{ResetToken: token})
  secure: |
    mailResetLink(user, token)
    w.WriteHeader(http.StatusAccepted)
references:
  - https://cheatsheetseries.owasp.org/cheatsheets/Forgot_Password_Cheat_Sheet.html
  - https://cwe.mitre.org/data/definitions/640.html
