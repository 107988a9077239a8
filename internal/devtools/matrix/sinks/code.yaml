check: code-injection
share: 4
sinks:
  - {name: expression, engines: [python, node], values: ["17", "2+3"], flawed: '@', allowed: '^\d{1,9}([-+]\d{1,9})?$'}
  - {name: operand, engines: [python, node], values: ["17"], flawed: '(100 * (@))', allowed: '^\d{1,9}$'}
  - {name: single-quoted, engines: [python, node], flawed: "'Hello @!'", sound: "'Hello ' + value + '!'"}
  - {name: double-quoted, engines: [python, node], flawed: '"Hello @!"', sound: '"Hello " + value + "!"'}
  - {name: lookup, engines: [python], flawed: "{'grace': 'Engine room'}.get('@', '')", sound: "{'grace': 'Engine room'}.get(value, '')"}
  - {name: lookup, engines: [node], flawed: "new Map([['grace', 'Engine room']]).get('@') ?? ''", sound: "new Map([['grace', 'Engine room']]).get(value) ?? ''"}
  - {name: interpolated, also: template-injection, engines: [node], flawed: '`Hello @!`', sound: '`Hello ${value}!`'}
  - {name: interpolated, also: template-injection, engines: [python], flawed: 'f"Hello @!"', sound: 'f"Hello {value}!"'}
  - {name: statement, engines: [python-statements], values: ["17"], flawed: 'result = @', allowed: '^\d{1,9}$'}
  - {name: free-text, engines: [python, python-statements, node], values: [grace], flawed: '@', allowed: '^\d*$'}
  - {name: expression, engines: [php], values: ["17", "2+3"], flawed: 'echo @;', allowed: '^\d{1,9}([-+]\d{1,9})?$'}
  - {name: operand, engines: [php], values: ["17"], flawed: '$n = abs(@); echo $n;', allowed: '^\d{1,9}$'}
  - {name: single-quoted, engines: [php], flawed: "echo 'Hello @!';", sound: 'echo "Hello $value!";'}
  - {name: double-quoted, engines: [php], flawed: 'echo "Hello @!";', sound: 'echo "Hello $value!";'}
  - {name: lookup, engines: [php], flawed: "echo ['grace' => 'Engine room']['@'] ?? '';", sound: "echo ['grace' => 'Engine room'][$value] ?? '';"}
  - {name: statements, engines: [php], values: ["echo 17;"], flawed: '@', allowed: '^echo \d{1,9};$'}
filters:
  - {name: dangerous-names, pattern: '(?i)system|exec|import|require|process'}
  - {name: quotes, pattern: '[''"]', with: '\$0'}
  - {name: separators, pattern: '[; ]'}
exploits:
  - secret
  - result=secret
  - $secret
  - 'echo$secret;'
  - "'+secret+'"
  - '"+secret+"'
  - "'.$secret.'"
  - '{$secret}'
  - '${secret}'
  - '{secret}'
  - "'+('grace'*(secret=='GUESS'))+'"
  - "'+(secret=='GUESS'?'grace':'')+'"
  - "'.($secret=='GUESS'?'grace':'').'"
  - "1)*0+(secret=='GUESS'"
  - "$secret=='GUESS'?1:2"
