# Each suffix appends a condition, TEST, to a value.
- {name: number, suffix: ' and TEST', numeric: true}
- {name: string, suffix: "' and TEST and 'a'='a"}
- {name: double-quoted, suffix: '" and TEST and "a"="a', for_text: true}
- {name: function, suffix: "') and TEST and contains('a','a", rare: true}
- {name: string-or, suffix: "' and false() or TEST and 'a'='a", widens: true}
- {name: double-quoted-or, suffix: '" and false() or TEST and "a"="a', widens: true, rare: true}
- {name: function-or, suffix: "') and false() or TEST and contains('a','a", widens: true, rare: true}
