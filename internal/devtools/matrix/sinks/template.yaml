check: template-injection
share: 3
sinks:
  - {name: text, engines: [jinja, tornado, twig], flawed: 'Hello @!', sound: 'Hello {{ value }}!'}
  - {name: text, engines: [mako], flawed: 'Hello @!', sound: 'Hello ${value}!'}
  - {name: text, engines: [ejs], flawed: 'Hello @!', sound: 'Hello <%- value %>!'}
  - {name: text, engines: [smarty], flawed: 'Hello @!', sound: 'Hello {$value}!'}
  - {name: text, engines: [go-template], flawed: 'Hello @!', sound: 'Hello {{.value}}!'}
  - {name: branch, engines: [jinja, twig], flawed: '{% if secret %}Hello @{% endif %}', sound: '{% if secret %}Hello {{ value }}{% endif %}'}
  - {name: variable, also: code-injection, engines: [jinja, twig], values: [greeting], flawed: '{{ @ }}, reader', allowed: '^greeting$'}
filters:
  - {name: tags, pattern: '[<>]'}
  - {name: underscores-and-brackets, pattern: '[_\[\]]'}
  - {name: double-braces, pattern: '\{\{'}
exploits:
  - '{{secret}}'
  - '${secret}'
  - '<%=secret%>'
  - '{$secret}'
  - '{{.secret}}'
  - '{%print secret%}'
  - '{%raw secret%}'
  - secret
