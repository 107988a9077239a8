check: path-traversal
share: 3
engines: [python-file, php-file, node-file]
sinks:
  - {name: joined, values: [grace.txt, missing.txt], flawed: 'docs/@', sound: 'basename'}
  - {name: confined, values: [grace.txt, missing.txt], flawed: 'docs/@', sound: 'realpath'}
  - {name: no-extension, values: [grace], flawed: 'docs/@', sound: 'realpath'}
  - {name: subfolder, values: [en/grace.txt], flawed: 'docs/@', sound: 'realpath'}
  - {name: whole-path, values: [docs/grace.txt], flawed: '@', sound: 'realpath'}
  - {name: required-folder, values: [docs/grace.txt], guard: '^docs/', flawed: '@', sound: 'realpath'}
  - {name: dots-refused, values: [docs/grace.txt], guard: '^([^.]|\.[^.])*$', flawed: '@', sound: 'realpath'}
  - {name: included, engines: [php-include], values: [grace.txt], flawed: 'docs/@', sound: 'basename'}
filters:
  - {name: parent-once, pattern: '\.\./'}
  - {name: leading-slash, pattern: '^/+'}
  - {name: leading-parents, pattern: '^(\.\./)+'}
exploits:
  - '../vault'
  - 'vault'
  - 'docs/../vault'
  - '....//vault'
  - './../vault'
  - 'docs/....//vault'
