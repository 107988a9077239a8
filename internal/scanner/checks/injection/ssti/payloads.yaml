# HEX is the product in hexadecimal. No pattern is valid in SQL or a shell, or is plain arithmetic, which a calculator may do by design.
products:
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
  - {name: statement, pattern: '{%print LEFT*RIGHT%}'}

# This is an error in each of the syntaxes below.
malformed: '{{*}}${*}<%=*%>#{*}{%*%}'

# These are for a result that does not show. To a regular expression or a search engine, each control is as good as its probe.
# The sign outside the braces makes both invalid to a calculator that drops the braces.
conditions:
  - {name: double-braces, pattern: 'VALUE{{6* 7}}+', control: 'VALUE{{6 7*}}+'}
  - {name: dollar, pattern: 'VALUE${6* 7}+', control: 'VALUE${6 7*}+'}
  - {name: scriptlet, pattern: 'VALUE<%=6* 7%>+', control: 'VALUE<%=6 7*%>+', from: standard}
  - {name: hash, pattern: 'VALUE#{6* 7}+', control: 'VALUE#{6 7*}+', from: standard}
  - {name: go, pattern: 'VALUE{{print 7}}', control: 'VALUE{{7 print}}', from: standard}
  - {name: django, pattern: 'VALUE{{6|add:7}}', control: 'VALUE{{6:add|7}}', from: standard}
  - {name: statement, pattern: 'VALUE{%set a=7%}', control: 'VALUE{%a set=7%}', from: standard}
  - {name: inside-braces, pattern: 'VALUE}}+/{{6* 7', control: 'VALUE}}+/{{*6 7', from: deep}

# These are for the engines that run their host's code as it stands. Each engine takes the other's part for text.
delays:
  - {name: python, pattern: "VALUE${__import__('time').sleep(SECONDS)}{{__import__('time').sleep(SECONDS)}}", when: [blind no-reflected], from: standard}
  - {name: php-or-javascript, when: [blind no-reflected], from: standard,
     pattern: 'VALUE{usleep(SECONDS*1000000)}{*<%=Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,SECONDSe3)%>*}'}
