# Script in $where. The condition depends on a document's id, so that script which runs outside a database is left to the check for code.
- {name: script-number, pattern: 'VALUE && this._id!==undefined && DIFFERENCE===RESULT', needs: [number], when: [selects, breaks], from: standard}
- {name: script, pattern: "VALUE' && this._id!==undefined && DIFFERENCE===RESULT && ''==='", when: [selects, single], from: standard}
- {name: script-double-quoted, pattern: 'VALUE" && this._id!==undefined && DIFFERENCE===RESULT && ""==="', when: [selects no-number no-reflected, double], from: standard}
