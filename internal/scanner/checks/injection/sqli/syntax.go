package sqli

import (
	_ "embed"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

var (
	//go:embed errors.txt
	errorSignatures string
	//go:embed grammar.yaml
	grammarFile []byte
)

// The techniques differ in how the control makes the probe's quotes harmless.
const (
	insideQuotes  = "inside-quotes"
	outsideQuotes = "outside-quotes"
)

const strayQuotes = check.Quotes + "WORD"

var grammar = check.MustDecode[map[string][]oracle.Ending](grammarFile)

// syntaxError leaves out errors about a value's type: bound parameters cause them too.
var syntaxError = oracle.SyntaxError{
	Name: "sql-error", Language: "SQL", Message: check.MustCompileAny("(?i)", errorSignatures), Excerpt: check.AroundEvidence,
	Techniques: map[string]oracle.StraySyntax{
		insideQuotes: {
			Stray: oracle.Ending{Broken: strayQuotes, Valid: `''""WORD`}, Mended: "the same quotes doubled", Grammar: grammar[insideQuotes],
		},
		outsideQuotes: {
			Stray:  oracle.Ending{Broken: strayQuotes, Valid: "/*" + strayQuotes + "*/"},
			Mended: "the same quotes inside a comment", Grammar: grammar[outsideQuotes],
		},
	},
}
