# What a scan must find in each lab's flawed twin, by the lab's name. The fields are those of lab.Expected.

access:
  flaws:
    - {check: idor, method: GET, route: "/invoices/{id}", in: path, parameter: "2"}
    - {check: idor, method: GET, route: /api/letter, in: query, parameter: id}
    - {check: function-level-access, method: GET, route: /admin/people}
    - {check: function-level-access, method: GET, route: /payroll}
    - {check: role-tampering, method: GET, route: /audit, in: cookie, parameter: role}
    - {check: forced-browsing, method: GET, route: /admin/console}
    - {check: forced-browsing, method: GET, route: "/statements/{id}"}
    - {check: mass-assignment, method: PATCH, route: /api/me, in: json, parameter: /role}
    - {check: csrf, method: POST, route: /notes}
    - {check: csrf, method: POST, route: /board}
    - {check: ssrf, method: GET, route: /preview, in: query, parameter: url}

record-ids:
  flaws:
    - {check: idor, method: GET, route: "/api/baskets/{id}", in: path, parameter: "3"}

sessions:
  flaws:
    - {check: login-bypass, method: POST, route: /login, in: form, parameter: email}
    - {check: redirect-leak, method: GET, route: /ledger}
    - {check: account-enumeration, method: GET, route: "*"}
    - {check: session-fixation, method: GET, route: "*"}
    - {check: session-after-logout, method: GET, route: "*"}
    - {check: session-in-url, method: GET, route: "*"}
    - {check: login-cookie-flags, method: GET, route: "*", in: cookie, parameter: sid}
    - {check: predictable-session, method: GET, route: "*", in: cookie, parameter: lockerSession}
    - {check: predictable-session, method: GET, route: "*", in: cookie, parameter: guest_sid}

second-factor:
  flaws:
    - {check: mfa-skipped, method: GET, route: "*"}
    - {check: mfa-code-reuse, method: GET, route: "*"}

oauth:
  flaws:
    - {check: oauth-client, method: GET, route: /connect/photos}
    - {check: oauth-client, method: GET, route: /connect/maps}
    - {check: oauth-redirect, method: GET, route: /authorize}
    - {check: open-redirect, method: GET, route: /authorize, in: query, parameter: redirect_uri}
    - {check: oauth-code-reuse, method: GET, route: /authorize}

password-reset:
  flaws:
    - {check: reset-token-leak, method: POST, route: /forgot, in: form, parameter: email}
    - {check: reset-poisoning, method: POST, route: /forgot, in: form, parameter: email}
    - {check: reset-token-reuse, method: POST, route: /forgot, in: form, parameter: email}
  unclosable: [reset-token-reuse, reset-poisoning]

tokens-none:
  flaws:
    - {check: jwt-signature, method: GET, route: "*"}
    - {check: login-bypass, method: POST, route: /api/login, in: json, parameter: /email}
  unclosable: [jwt-expiry]

tokens-confusion:
  flaws:
    - {check: jwt-signature, method: GET, route: "*"}
    - {check: login-bypass, method: POST, route: /api/login, in: json, parameter: /email}
  unclosable: [jwt-expiry]

tokens-unverified:
  flaws:
    - {check: jwt-signature, method: GET, route: "*"}
  unclosable: [jwt-expiry]

tokens-secret:
  flaws:
    - {check: jwt-weak-secret, method: GET, route: "*"}
    - {check: jwt-expiry, method: GET, route: "*"}
  unclosable: [jwt-expiry]

tokens-any:
  flaws:
    - {check: unchecked-credential, method: GET, route: "*"}
  unclosable: [jwt-expiry]

configuration:
  flaws:
    - {check: directory-listing, method: GET, route: /crates/}
    - {check: directory-listing, method: GET, route: /pictures/}
    - {check: exposed-secret, method: GET, route: "*"}
    - {check: verbose-error, method: GET, route: "*"}
    - {check: graphql-introspection, method: GET, route: /graphql}
    - {check: https-protocol, method: GET, route: /}
    - {check: https-certificate, method: GET, route: /}
    - {check: hsts, method: GET, route: "*"}
    - {check: referrer-policy, method: GET, route: "*"}

catch-all:
  flaws:
    - {check: exposed-file, method: GET, route: /.env}
    - {check: forced-browsing, method: GET, route: /admin}
  unclosable: [forced-browsing]

shell:
  flaws:
    - {check: exposed-file, method: GET, route: /.env}
    - {check: forced-browsing, method: GET, route: /admin}
  unclosable: [forced-browsing]

echoes:
  flaws:
    - {check: reflected-xss, method: GET, route: /twice, in: query, parameter: q}
    - {check: reflected-xss, method: GET, route: /json, in: query, parameter: q}
  unclosable: [reflected-xss]

origins:
  flaws:
    - {check: cors, method: GET, route: /api/echoed}

delays:
  flaws:
    - {check: command-injection, method: GET, route: /obedient, in: query, parameter: host}

dom:
  flaws:
    - {check: dom-xss, method: GET, route: /app, in: source, parameter: "#/search?term"}
    - {check: post-message, method: GET, route: /widget, in: source, parameter: message}
    - {check: script-redirect, method: GET, route: /leave, in: query, parameter: next}
    - {check: stored-xss, method: POST, route: /sign, in: form, parameter: note}
    - {check: csp, method: GET, route: "*"}

encodings:
  flaws:
    - {check: path-traversal, method: GET, route: /label, in: query, parameter: "ref > base64"}
    - {check: path-traversal, method: GET, route: /note, in: query, parameter: "ask > base64 > /sheet/name"}
    - {check: reflected-xss, method: GET, route: /options, in: query, parameter: "(name)"}
    - {check: path-traversal, method: GET, route: /themed, in: cookie, parameter: "theme > base64"}

execution:
  flaws:
    - {check: command-injection, method: GET, route: /lookup, in: query, parameter: v}
    - {check: command-injection, method: GET, route: /measure, in: query, parameter: v}
    - {check: command-injection, method: GET, route: /warm, in: query, parameter: v}
    - {check: command-injection, method: POST, route: /reach, in: form, parameter: v}
    - {check: template-injection, method: GET, route: /greet, in: query, parameter: v}
    - {check: template-injection, method: GET, route: /price, in: query, parameter: v}
    - {check: code-injection, method: GET, route: /formula, in: query, parameter: v}
    - {check: header-injection, method: GET, route: /language, in: query, parameter: v}
    - {check: xxe, method: POST, route: /stock}

shop:
  flaws:
    - {check: logic-repeated-step, method: POST, route: "/api/orders/{id}/coupon"}
    - {check: logic-out-of-range, method: POST, route: "/api/orders/{id}/items", in: json, parameter: /quantity}
    - {check: logic-tampered-value, method: POST, route: "/api/orders/{id}/items", in: json, parameter: /price}
    - {check: logic-skipped-step, method: POST, route: "/api/orders/{id}/ship"}
    - {check: logic-late-step, method: POST, route: "/api/orders/{id}/cancel"}
    - {check: logic-other-user, method: POST, route: "/api/orders/{id}/approve"}
    - {check: logic-other-user, method: GET, route: "/api/wishlists/{id}"}
    - {check: logic-repeated-step, method: POST, route: /wallet/redeem}

queries:
  flaws:
    - {check: sql-injection, method: GET, route: /visits, in: query, parameter: name}
    - {check: nosql-injection, method: GET, route: /scripted, in: query, parameter: name}
    - {check: nosql-injection, method: POST, route: /documents/search, in: form, parameter: name}
    - {check: nosql-injection, method: POST, route: /api/search, in: json, parameter: /name}
    - {check: xpath-injection, method: GET, route: /nodes, in: query, parameter: name}
    - {check: xpath-injection, method: GET, route: /nodes-by-guess, in: query, parameter: name}
    - {check: xpath-injection, method: POST, route: /nodes/search, in: form, parameter: name}
    - {check: ldap-injection, method: GET, route: /entries, in: query, parameter: name}
    - {check: ldap-injection, method: GET, route: /entries-by-guess, in: query, parameter: name}
    - {check: ldap-injection, method: POST, route: /entries/search, in: form, parameter: name}
  unprovable:
    # Its value matches no record and its errors are hidden, so only a query for other records would show it.
    - {check: nosql-injection, method: GET, route: /documents, in: query, parameter: name}

websockets:
  flaws:
    - {check: websocket-origin, method: GET, route: /inbox}
    - {check: websocket-authentication, method: GET, route: /orders}
    - {check: client-side-storage, method: GET, route: /, in: localStorage, parameter: state}
