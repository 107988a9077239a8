# Each needs one separator only, since an application may remove or refuse the others.
#
# A comma comes before a separator that ends the application's own command. That command then meets
# a name that does not exist, so it ends at once and cannot act on a shortened path. To SQL the comma
# is a syntax error, so the probe cannot end a statement before its WHERE either.
sums:
  - {name: pipe, pattern: 'VALUE,|expr LEFT + RIGHT', when: [no-blind, reflected, hinted]}
  - {name: substitution, pattern: 'VALUE$(expr LEFT + RIGHT)', when: [capped, double, hinted]}
  - {name: single-quoted, pattern: "VALUE',|expr LEFT + RIGHT #", when: [capped, single no-double, hinted]}
  - {name: semicolon, pattern: 'VALUE,;expr LEFT + RIGHT #', when: [single double, hinted], from: standard}
  - {name: ampersand, pattern: 'VALUE,&expr LEFT + RIGHT #', when: [single double, hinted], from: standard}
  - {name: line, pattern: "VALUE,\nexpr LEFT + RIGHT #", when: [single double], from: standard}
  - {name: backticks, pattern: 'VALUE`expr LEFT + RIGHT`', when: [double], from: standard}
  - {name: double-quoted, pattern: 'VALUE",|expr LEFT + RIGHT #', when: [double no-single], from: standard}
  - {name: pipe-before-arguments, pattern: 'VALUE,|expr LEFT + RIGHT #', when: [single double], from: standard}
  - {name: windows, pattern: 'VALUE,&set /a LEFT+RIGHT&rem ', when: [windows, hinted], from: standard}
  - {name: windows-pipe, pattern: 'VALUE,|set /a LEFT+RIGHT', when: [windows], from: standard}

# Those for any quotes have their command three times, or twice: the shell runs the one that stands outside the application's quotes.
# Some end with the value again, for a test of its format that looks only at the ends, or at any one line. The shell never runs that line.
delays:
  - {name: any-substitution, pattern: "VALUE$(sleep${IFS}SECONDS)'$(sleep${IFS}SECONDS)'VALUE", unread: true}
  - {name: any-semicolon, pattern: "VALUE,;sleep SECONDS #',;sleep SECONDS #\",;sleep SECONDS #"}
  - {name: any-pipe, pattern: "VALUE,|sleep SECONDS #',|sleep SECONDS #\",|sleep SECONDS #", from: standard}
  - {name: any-line, pattern: "VALUE,\nsleep\tSECONDS\nexit\n',\nsleep\tSECONDS\nexit\nVALUE", when: [no-refuses-quotes], from: standard}
  - {name: unquoted-line, pattern: "VALUE,\nsleep\tSECONDS\nexit\nVALUE", when: [refuses-quotes], from: standard}
  - {name: any-backticks, pattern: "VALUE`sleep SECONDS`'`sleep SECONDS`'", from: standard}
  - {name: ampersand, pattern: 'VALUE,&sleep SECONDS #', from: standard}
  - {name: no-quotes, pattern: 'VALUE$(sleep${IFS}SECONDS)VALUE', when: [refuses-quotes, blind no-reflected], from: standard}
  - {name: semicolon, pattern: 'VALUE,;sleep SECONDS #', when: [refuses-quotes]}
  - {name: pipe, pattern: 'VALUE,|sleep SECONDS', when: [refuses-quotes], from: standard}
  - {name: backticks, pattern: 'VALUE`sleep SECONDS`', when: [refuses-quotes], from: standard}
  - {name: substitution, pattern: 'VALUE$(sleep SECONDS)', from: deep}
  - {name: line, pattern: "VALUE,\nsleep SECONDS #", from: deep}
  - {name: single-quoted, pattern: "VALUE',|sleep SECONDS #", from: deep}
  - {name: double-quoted, pattern: 'VALUE",|sleep SECONDS #', from: deep}
  - {name: pipe-before-arguments, pattern: 'VALUE,|sleep SECONDS #', from: deep}

# These are for a command that runs after the reply. Their controls name a program that does not exist.
callbacks:
  - name: substitution
    pattern: "VALUE$(curl -so- ADDRESS||wget -qO- ADDRESS)'$(curl -so- ADDRESS||wget -qO- ADDRESS)'"
    control: "VALUE$(WORD -so- ADDRESS||WORD -qO- ADDRESS)'$(WORD -so- ADDRESS||WORD -qO- ADDRESS)'"
    when: [blind]
    unread: true
    from: standard
  - name: pipe
    pattern: "VALUE,|curl -s ADDRESS #',|curl -s ADDRESS #\",|curl -s ADDRESS #"
    control: "VALUE,|WORD -s ADDRESS #',|WORD -s ADDRESS #\",|WORD -s ADDRESS #"
    when: [blind]
    from: standard
