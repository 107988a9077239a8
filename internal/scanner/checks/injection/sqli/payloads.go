package sqli

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed payloads.yaml
var payloadFile []byte

var payloads = check.MustDecode[struct{ Conditions, Unions, Delays, Efforts oracle.Payloads }](payloadFile)

var conditions = oracle.Conditions{
	Name: "sql-boolean", Language: "SQL", Payloads: slices.Concat(payloads.Conditions, ofEachWidth(payloads.Unions)),
	// These could widen a write.
	Retired: []string{"pattern", "number-or", "string-or", "double-quoted-or"},
}

var delays = oracle.Delays{Name: "sql-timing", Interpreter: "database", Payloads: payloads.Delays}

var efforts = oracle.Efforts{Name: "sql-effort", Interpreter: "database", Payloads: payloads.Efforts}

func ofEachWidth(unions oracle.Payloads) (all oracle.Payloads) {
	const inQuick, inStandard, inDeep = 2, 4, 12
	for width := 1; width <= inDeep; width++ {
		for _, p := range unions {
			p.Name += "-" + strconv.Itoa(width)
			p.Pattern = strings.Replace(p.Pattern, "NULLS", "NULL"+strings.Repeat(",NULL", width-1), 1)
			if width > inStandard {
				p.From = spec.Deep
			} else if width > inQuick {
				p.From = spec.Standard
			}
			all = append(all, p)
		}
	}
	return all
}
