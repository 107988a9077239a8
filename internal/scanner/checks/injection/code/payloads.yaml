# No pattern is valid in SQL. Each has a list or a call, which a calculator does not take.
products:
  # To a shell this is a wildcard that matches no file, and without its brackets it has another result.
  - {name: code, pattern: '[LEFT*RIGHT][1-1]-0*LEFT'}
  - {name: java-code, pattern: 'T(java.lang.Math).abs(LEFT*RIGHT)', when: [no-blind], from: standard}
  - {name: php-statement, pattern: 'print([LEFT*RIGHT][1-1]);', when: [no-number no-identifier no-reflected, refuses-quotes], from: standard}
  - {name: javascript-string, pattern: "WORD'+[LEFT*RIGHT][1-1]+'", when: [single]}
  - {name: python-string, pattern: "WORD'+repr(LEFT*RIGHT)+'", when: [single]}
  - {name: php-string, pattern: "WORD'.[LEFT*RIGHT][1-1].'", when: [single]}
  - {name: javascript-double-quoted, pattern: 'WORD"+[LEFT*RIGHT][1-1]+"', when: [double], from: standard}
  - {name: python-double-quoted, pattern: 'WORD"+repr(LEFT*RIGHT)+"', when: [double], from: standard}
  - {name: php-double-quoted, pattern: 'WORD".[LEFT*RIGHT][1-1]."', when: [double], from: standard}
  # This one needs no quote, so it passes where they are escaped.
  - {name: php-interpolated, pattern: 'WORD{${print(LEFT*RIGHT)}}', from: deep}

# A true condition leaves the value as it is, and a false one names something that does not exist. The index needs no value that works.
conditions:
  - {name: conditional, pattern: '(DIFFERENCE==RESULT?[VALUE][0]:zq)', when: [selects number, selects refuses-quotes no-identifier], from: standard}
  - {name: python-conditional, pattern: '[VALUE][0]if(DIFFERENCE==RESULT)else(zq.a)', when: [selects number, refuses-quotes], from: standard}
  - {name: index, pattern: '[[0]][DIFFERENCE-RESULT][0]', when: [refuses-quotes no-selects], from: standard}
  - {name: javascript-string, pattern: "VALUE'+(DIFFERENCE==RESULT?'':zq)+'", when: [single], from: standard}
  - {name: python-string, pattern: "VALUE'+(''if(DIFFERENCE==RESULT)else(zq))+'", when: [single], from: standard}
  - {name: php-string, pattern: "VALUE'.(DIFFERENCE==RESULT?'':zq).'", when: [single], from: standard}
  - {name: javascript-double-quoted, pattern: 'VALUE"+(DIFFERENCE==RESULT?"":zq)+"', when: [double], from: standard}
  - {name: python-double-quoted, pattern: 'VALUE"+(""if(DIFFERENCE==RESULT)else(zq))+"', when: [double], from: standard}
  - {name: php-double-quoted, pattern: 'VALUE".(DIFFERENCE==RESULT?"":zq)."', when: [double], from: standard}

# Those for strings have their call once for each quote: the application's own quote lets one of them out.
delays:
  - {name: php-string, pattern: "VALUE'.usleep(SECONDSe6).'{${usleep(SECONDSe6)}}", unread: true, from: standard}
  - {name: python-string, unread: true, from: standard,
     pattern: "VALUE'-__import__('time').sleep(SECONDS)-'\"-__import__(\"time\").sleep(SECONDS)-\""}
  - name: javascript-string
    pattern: "VALUE'-Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,SECONDSe3)-'\
      \"-Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,SECONDSe3)-\"\
      `-Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,SECONDSe3)-`"
    unread: true
    from: standard
  - {name: php, pattern: 'usleep(SECONDSe6)', when: [no-selects no-reflected, no-identifier], from: standard}
  - {name: php-statement, pattern: 'usleep(SECONDSe6);', when: [no-number no-identifier], from: standard}
  - {name: python, pattern: "__import__('time').sleep(SECONDS)", when: [no-selects no-reflected, no-identifier no-number], from: standard}
  - {name: javascript, pattern: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,SECONDSe3)',
     when: [no-selects no-reflected, no-identifier no-number], from: standard}

# These are for code that runs after the reply. A promise that fails uncaught would end a Node process.
callbacks:
  - name: php-string
    pattern: "VALUE'.@file('ADDRESS').'\".@file(\"ADDRESS\").\""
    control: "VALUE'.@trim('ADDRESS').'\".@trim(\"ADDRESS\").\""
    when: [blind no-reflected no-number]
    from: standard
  - name: python-string
    pattern: "VALUE'-__import__('urllib.request').request.urlopen('ADDRESS')-'\"-__import__(\"urllib.request\").request.urlopen(\"ADDRESS\")-\""
    control: "VALUE'-__import__('urllib.request').request.Request('ADDRESS')-'\"-__import__(\"urllib.request\").request.Request(\"ADDRESS\")-\""
    when: [blind no-reflected no-number]
    from: standard
  - name: javascript-string
    pattern: "VALUE'-fetch('ADDRESS').catch(String)-'\"-fetch(\"ADDRESS\").catch(String)-\"`-fetch(`ADDRESS`).catch(String)-`"
    control: "VALUE'-String('ADDRESS')-'\"-String(\"ADDRESS\")-\"`-String(`ADDRESS`)-`"
    when: [blind no-reflected no-number]
    from: standard
  - {name: php, pattern: "@file('ADDRESS')", control: "@trim('ADDRESS')", when: [blind no-reflected number], from: standard}
  - {name: php-statement, pattern: "@file('ADDRESS');", control: "@trim('ADDRESS');", when: [blind no-reflected no-identifier no-number], from: standard}
  - name: python
    pattern: "__import__('urllib.request').request.urlopen('ADDRESS')"
    control: "__import__('urllib.request').request.Request('ADDRESS')"
    when: [blind no-reflected no-identifier]
    from: standard
  - {name: javascript, pattern: "fetch('ADDRESS').catch(String)", control: "String('ADDRESS')", when: [blind no-reflected no-identifier], from: standard}
