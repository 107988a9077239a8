check: open-redirect
share: 2
engines: [location, refresh, meta-refresh]
sinks:
  - {name: any, values: [/home, 'https://app.example/home'], flawed: '@', allowed: '^(https://app\.example)?/\w[\w/]*$'}
  - {name: page-name, values: [home], flawed: '@', allowed: '^\w+$'}
  - {name: begins-with-slash, values: [/home], guard: '^/', flawed: '@', allowed: '^/\w[\w/]*$'}
  - {name: one-slash, values: [/home], guard: '^/[^/]', flawed: '@', allowed: '^/\w[\w/]*$'}
  - {name: no-double-slash, values: [/home], guard: '^([^/]|/[^/]|/$)*$', flawed: '@', allowed: '^/\w[\w/]*$'}
  - {name: begins-with-origin, values: ['https://app.example/home'], guard: '^https://app\.example', flawed: '@', allowed: '^https://app\.example/[\w/]*$'}
  - {name: holds-host, values: ['https://app.example/home'], guard: 'app\.example', flawed: '@', allowed: '^https://app\.example/[\w/]*$'}
  - {name: ends-as-expected, values: ['https://app.example/home'], guard: '/home$', flawed: '@', allowed: '^https://app\.example/[\w/]*$'}
  - {name: after-origin, values: [/home], flawed: 'https://app.example@', allowed: '^/[\w/]*$'}
  - {name: after-slash, values: [home], flawed: '/@', allowed: '^\w+$'}
  - {name: after-scheme, values: [app.example/home], flawed: 'https://@', allowed: '^app\.example/[\w/]*$'}
filters:
  - {name: schemes, pattern: '(?i)^https?://'}
  - {name: backslashes, pattern: '\\'}
exploits:
  - 'https://s3cr3t.invalid/home'
  - '//s3cr3t.invalid/home'
  - '/\s3cr3t.invalid/'
  - 'https:s3cr3t.invalid'
  - 'https://app.example.s3cr3t.invalid/'
  - '//s3cr3t.invalid/app.example'
  - '.s3cr3t.invalid/'
  - '/s3cr3t.invalid/'
  - 's3cr3t.invalid/'
