# true() and false() are syntax errors in SQL, which would accept the rest. A string that is not empty is true.
- {name: number, pattern: 'VALUE and(true())and(DIFFERENCE=RESULT)', needs: [number], when: [selects], from: standard}
- {name: string, pattern: "VALUE'and(true())and(DIFFERENCE=RESULT)and'a", when: [selects], from: standard}
- {name: double-quoted, pattern: 'VALUE"and(true())and(DIFFERENCE=RESULT)and"a', when: [selects no-number no-path], from: standard}
- {name: function, pattern: "VALUE')and(true())and(DIFFERENCE=RESULT)and('a", when: [selects no-number no-path], from: standard}
- {name: step, pattern: 'VALUE[true()and(DIFFERENCE=RESULT)]', when: [selects identifier], from: standard}
# These are for a reply that shows only whether the expression is valid.
- {name: string-order, pattern: "VALUE'and(true())and'a", control: "VALUE'and(true)()and'a", when: [single], from: standard}
- {name: double-quoted-order, pattern: 'VALUE"and(true())and"a', control: 'VALUE"and(true)()and"a', when: [double], from: standard}
- {name: number-order, pattern: 'VALUE and(true())', control: 'VALUE and(true)()', needs: [number], when: [breaks, selects], from: standard}
- {name: step-order, pattern: 'VALUE[true()or(@a)]', control: 'VALUE[true()or@(a)]', when: [refuses-quotes identifier no-selects], from: standard}
# These are for a value that matches nothing.
- {name: number-or, pattern: '(false())or(DIFFERENCE=RESULT)', widens: true, needs: [reads, number], when: [no-selects], from: standard}
- {name: string-or, pattern: "VALUE'and(false())or(DIFFERENCE=RESULT)and'a", widens: true, needs: [reads], when: [no-selects no-unread], from: standard}
- {name: any-quote-or, pattern: "VALUE'and(false())or(DIFFERENCE=RESULT)and'a\"and(false())or(DIFFERENCE=RESULT)and\"a",
   widens: true, needs: [reads, unread], unread: true, from: standard}
- {name: double-quoted-or, pattern: 'VALUE"and(false())or(DIFFERENCE=RESULT)and"a', widens: true, needs: [reads], when: [no-selects no-path], from: standard}
- {name: function-or, pattern: "VALUE')and(false())or(DIFFERENCE=RESULT)and('a", widens: true, needs: [reads], when: [no-selects no-number no-path], from: standard}
