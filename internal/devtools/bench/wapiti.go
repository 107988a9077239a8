package main

import (
	"cmp"
	"context"
)

// wapitiModules are the default ones of Wapiti 3.3, and those for two classes that Assay tests by default.
// Left out is ssrf, which would only wait for a server on the internet.
const wapitiModules = "common,crlf,timesql,-ssrf"

// wapitiChecks gives Assay's check for Wapiti's categories. Assay has none for the last three.
var wapitiChecks = map[string]string{
	"Reflected Cross Site Scripting": "reflected-xss", "HTML Injection": "reflected-xss",
	"Stored Cross Site Scripting": "stored-xss", "Stored HTML Injection": "stored-xss",
	"SQL Injection": "sql-injection", "Blind SQL Injection": "sql-injection", "Command execution": "command-injection",
	"Path Traversal": "path-traversal", "Open Redirect": "open-redirect", "CRLF Injection": "header-injection",
	"Stack Trace Disclosure": "verbose-error", "Content Security Policy Configuration": "csp", "Clickjacking Protection": "clickjacking",
	"HTTP Strict Transport Security (HSTS)": "hsts", "HttpOnly Flag cookie": "cookie-flags", "Secure Flag cookie": "cookie-flags",
	"MIME Type Confusion": "nosniff", "Unencrypted Channels": "plain-http", "Cleartext Submission of Password": "plain-http",
}

// wapitiResult leaves out the anomalies, which are errors of the site and claim no flaw.
type wapitiResult struct {
	Vulnerabilities map[string][]struct{ Path, Parameter string }
}

// wapiti has no cap on its rate, and looks for updates only when asked to.
func wapiti(program string) scanner {
	return scanner{"Wapiti", func(ctx context.Context, t *trial) ([]report, error) {
		args := []string{"--url", t.target.url, "--scope", "domain", "--module", wapitiModules, "--no-bugreport",
			"--format", "json", "--output", "result.json"}
		if t.target.cookie != "" {
			args = append(args, "--header", "Cookie: "+t.target.cookie)
		}
		if err := t.run(ctx, nil, program, args...); err != nil {
			return nil, err
		}
		var result wapitiResult
		err := readJSON(t.file("result.json"), &result)
		return result.reports(), err
	}}
}

func (r wapitiResult) reports() []report {
	var reports []report
	for category, found := range r.Vulnerabilities {
		for _, f := range found {
			reports = append(reports, report{cmp.Or(wapitiChecks[category], category), f.Path, f.Parameter})
		}
	}
	return reports
}
