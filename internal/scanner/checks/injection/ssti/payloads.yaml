# LEFT and RIGHT stand for two numbers, and HEX for their product. No pattern is valid in SQL
# or a shell, or is plain arithmetic, which a calculator may do by design.
template:
  - {name: double-braces, pattern: '{{LEFT*RIGHT}}'}
  - {name: dollar, pattern: '${LEFT*RIGHT}'}
  - {name: scriptlet, pattern: '<%=LEFT*RIGHT%>'}
  - {name: hash, pattern: '#{LEFT*RIGHT}'}
  - {name: percent, pattern: '%{LEFT*RIGHT}'}
  - {name: razor, pattern: ' @(LEFT*RIGHT)'}
  - {name: braces, pattern: '{LEFT*RIGHT}'}
  - {name: inlined, pattern: '[[${LEFT*RIGHT}]]'}
  - {name: velocity, pattern: '#set($n=LEFT*RIGHT)${n}'}
  - {name: go, pattern: '{{print 0xHEX}}'}
  - {name: django, pattern: '{% widthratio LEFT 1 RIGHT %}'}
string:
  - {name: javascript-string, pattern: '''+[LEFT*RIGHT][0]+'''}
  - {name: javascript-double-quoted, pattern: '"+[LEFT*RIGHT][0]+"'}
  - {name: python-string, pattern: '''+repr(LEFT*RIGHT)+'''}
  - {name: php-string, pattern: '''.[LEFT*RIGHT][0].'''}
  - {name: python-double-quoted, pattern: '"+repr(LEFT*RIGHT)+"'}
  - {name: php-double-quoted, pattern: '".[LEFT*RIGHT][0]."'}
code:
  - {name: code, pattern: '[LEFT*RIGHT][0]'}
  - {name: java-code, pattern: 'T(java.lang.Math).abs(LEFT*RIGHT)'}
