# This is for a reply that shows only whether the filter is valid.
- {name: escape-order, pattern: 'VALUE\7a.7z', control: 'VALUE\7z.7a', unread: true, from: standard}
# These are for a value that matches nothing. To SQL's LIKE, the control of the first is the same as its probe.
- {name: any-letter, pattern: '*\6e*', control: '*\6\e*', echo: '6',
   wording: 'The probe asks with %s for any entry that holds a letter, which it writes as an escape of LDAP. The control, %s, is no valid filter.',
   widens: true, needs: [reads], when: [no-selects], unread: true, from: standard}
- {name: any-entry, pattern: '*)(!(cn=NONCE)', control: '*)(&(cn=NONCE)', widens: true, needs: [reads], from: deep}
- {name: any-other, pattern: 'NONCE)(!(cn=NONCE)', control: 'NONCE)(&(cn=NONCE)',
   widens: true, needs: [reads], when: [no-selects no-path], from: standard}
