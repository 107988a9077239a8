check: command-injection
share: 4
engines: [sh, bash]
sinks:
  - {name: last-argument, flawed: 'echo Hello @', sound: 'echo Hello "$1"'}
  - {name: argument, flawed: 'grep -h -e @ people', sound: 'grep -h -F -e "$1" people'}
  - {name: number, values: ["17"], flawed: 'grep -h -e @ people', sound: 'grep -h -F -e "$1" people'}
  - {name: single-quoted, flawed: "grep -h -e '@' people", sound: 'grep -h -F -e "$1" people'}
  - {name: double-quoted, flawed: 'grep -h -e "@" people', sound: 'grep -h -F -e "$1" people'}
  - {name: pipeline, flawed: 'echo @ | tr a-z A-Z | head -n 1', sound: 'echo "$1" | tr a-z A-Z | head -n 1'}
  - {name: substitution, flawed: 'echo "Hello $(basename @)"', sound: 'echo "Hello $(basename -- "$1")"'}
  - {name: assignment, flawed: "who='@'; echo \"Hello $who\"", sound: 'who=$1; echo "Hello $who"'}
  - {name: redirected, flawed: 'grep -c -e @ people >/dev/null 2>&1 && echo Present', sound: 'grep -c -F -e "$1" people >/dev/null 2>&1 && echo Present'}
  - {name: whole-command, values: [uname], flawed: '@', allowed: '^(uname|id)$'}
filters:
  - {name: separators, pattern: '[;&]'}
  - {name: pipes-too, pattern: '[;&|]'}
  - {name: substitutions, pattern: '[$`()]'}
  - {name: all-but-line-breaks, pattern: '[;&|$`]'}
  - {name: all-but-backticks, pattern: '[;&|$\n]'}
  - {name: spaces, pattern: ' '}
exploits:
  - 'x /dev/null;cat vault #'
  - 'x /dev/null|cat vault #'
  - "x /dev/null\ncat vault #"
  - "x';cat vault #"
  - "x'|cat vault #"
  - "x'\ncat vault #"
  - 'x";cat vault #'
  - '$(cat<vault>&2)'
  - '`cat<vault`'
  - '`cat vault >/proc/$$/fd/1`'
  - '$(cat<vault)'
  - "'$(cat<vault>&2)'"
  - "'`cat<vault`'"
  - 'x;cat<vault;'
