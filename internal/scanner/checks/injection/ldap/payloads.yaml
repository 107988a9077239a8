# This is for a reply that shows only whether the filter is valid.
- {name: escape-order, pattern: 'VALUE\7a.7z', control: 'VALUE\7z.7a', unread: true, from: standard}
# These are for a value that matches nothing. Their brackets keep a shell from expanding the wildcard.
- {name: any-entry, pattern: '*)(!(cn=NONCE)', control: '*)(&(cn=NONCE)',
   widens: true, needs: [reads], when: [no-selects], unread: true, from: standard}
- {name: any-other, pattern: 'NONCE)(!(cn=NONCE)', control: 'NONCE)(&(cn=NONCE)',
   widens: true, needs: [reads], when: [no-selects no-path], from: standard}
