check: xpath-injection
share: 2
engines: [lxml-xpath]
sinks:
  - {name: attribute, engines: [lxml-xpath, php-xpath], flawed: "//person[attribute::name='@']", sound: '//person[attribute::name=$value]'}
  - {name: double-quoted, engines: [lxml-xpath, php-xpath], flawed: '//person[attribute::name="@"]', sound: '//person[attribute::name=$value]'}
  - {name: number, engines: [lxml-xpath, php-xpath], values: ["17", "40"], flawed: '//person[attribute::id=@]', sound: '//person[attribute::id=$value]'}
  - {name: function, flawed: "//person[starts-with(attribute::name, '@') and attribute::id < 19]", sound: '//person[attribute::name=$value]'}
  - {name: further-condition, flawed: "//person[attribute::name='@' and attribute::id=17]/text()", sound: '//person[attribute::name=$value and attribute::id=17]/text()'}
  - {name: step, values: [person], flawed: '/people/@[1]', allowed: '^person$'}
filters:
  - {name: brackets, pattern: '[\[\]|]'}
  - {name: spaces, pattern: ' '}
exploits:
  - "x'or'1'='1'or'"
  - 'x"or"1"="1"or"'
  - '(1)or(1)'
  - "x')or(1)or(''='"
  - '*[3]'
  - '*/../*/following::*/following::*'
