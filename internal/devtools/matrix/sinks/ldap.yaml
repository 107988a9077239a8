check: ldap-injection
share: 2
engines: [ldap]
sinks:
  - {name: single, flawed: '(uid=@)', sound: '(uid=@)'}
  - {name: last-of-all, flawed: '(&(objectClass=account)(uid=@))', sound: '(&(objectClass=account)(uid=@))'}
  - {name: first-of-all, flawed: '(&(uid=@)(objectClass=account))', sound: '(&(uid=@)(objectClass=account))'}
  - {name: either, flawed: '(|(uid=@)(l=@))', sound: '(|(uid=@)(l=@))'}
  - {name: beginning, guard: '.', flawed: '(&(objectClass=account)(|(uid=@*)(l=Hall)))', sound: '(&(objectClass=account)(|(uid=@*)(l=Hall)))'}
filters:
  - {name: wildcards, pattern: '\*'}
exploits:
  - '*'
  - 'x)(l=GUESS'
  - 'x)(uid=e'
  - '*)(l=GUESS'
  - '\65dsger'
