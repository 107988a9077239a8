# Stack traces and debug pages. A pattern runs only on text that holds its clue.
- what: a Python traceback
  clue: 'Traceback'
  pattern: 'Traceback (?:<em>)?\(most recent call last\)'
- what: Django's debug page
  clue: 'DEBUG = True'
  pattern: 'seeing this error because you have <code>DEBUG = True'
- what: a Java stack trace
  clue: '.java:'
  pattern: '[\w$]\.[\w$<>]+\(\w+\.java:\d+\)'
- what: a Node.js stack trace
  clue: 'js:'
  pattern: 'at [^\n()]{0,100}\(?(?:file://)?(?:/|[A-Z]:\\)[^\s():]+\.[cm]?js:\d+:\d+'
- what: a .NET stack trace
  clue: '.cs:line'
  pattern: '\) in [^\n]{1,200}\.cs:line \d+'
- what: ASP.NET's error page
  clue: 'Stack Trace:'
  pattern: '<b>Stack Trace:</b>'
- what: a PHP error with its file
  clue: '.php'
  pattern: '(?:Fatal error|Parse error|Warning)(?:</b>)?: [^\n]{1,400} in (?:<b>)?\S+\.php(?:(?:</b>)? on line|:\d)|#\d+ \S+\.php\(\d+\): '
- what: a Ruby backtrace
  clue: '.rb:'
  pattern: '\.rb:\d+:in (?:[\x60'']|&#39;)'
- what: a Go stack trace
  clue: 'goroutine '
  pattern: 'goroutine \d+ \[running\]'
