package sqli

import (
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

// sleepPayload appends a delay of SECONDS to a value, and matches the rows that the
// value does. The delay is in the FROM of a subquery that refers to no row, which
// the database evaluates once however many rows the statement reads.
type sleepPayload struct {
	name, suffix string
	numeric      bool
	deepOnly     bool
}

const mysqlSleep = `0=(SELECT WORD FROM (SELECT SLEEP(SECONDS) AS WORD) WORD)`

var sleepPayloads = []sleepPayload{
	{name: "mysql-number", suffix: ` AND ` + mysqlSleep, numeric: true},
	{name: "mysql-string", suffix: `' AND ` + mysqlSleep + ` AND 'WORD' LIKE 'WORD`},
	{name: "postgres-number", suffix: `-(SELECT 0 FROM PG_SLEEP(SECONDS))`, numeric: true},
	{name: "postgres-string", suffix: `'||(SELECT '' FROM PG_SLEEP(SECONDS))||'`},
	{name: "mysql-double-quoted", suffix: `" AND ` + mysqlSleep + ` AND "WORD" LIKE "WORD`, deepOnly: true},
}

func sleepsFor(s *check.Screening, mode spec.Mode) []string {
	if oracle.SkipRareChecks(s, mode) || (mode == spec.Quick && !s.QuoteMatters) {
		return nil
	}
	var names []string
	for _, p := range sleepPayloads {
		if (!p.numeric || oracle.IsNumber(s.Claim.Value())) && (!p.deepOnly || mode == spec.Deep) {
			names = append(names, p.name)
		}
	}
	return names
}

var delays = oracle.Delays{Name: "sql-timing", Interpreter: "database", Value: func(env check.Env, claim check.Claim, seconds string) (string, bool) {
	p, known := check.Find(sleepPayloads, func(p sleepPayload) bool { return p.name == claim.Technique })
	return claim.Value() + strings.NewReplacer("SECONDS", seconds, "WORD", env.Marker).Replace(p.suffix), known
}}
