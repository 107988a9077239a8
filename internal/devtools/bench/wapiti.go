package main

import (
	"cmp"
	"context"
	"strings"
)

// wapitiModules are its default ones and crlf. Left out is ssrf, which would only wait for a server on the internet.
const wapitiModules = "blindsql,cookieflags,crlf,csp,exec,file,http_headers,permanentxss,redirect,sql,xss"

var wapitiChecks = map[string]string{
	"Cross Site Scripting": "reflected-xss", "SQL Injection": "sql-injection", "Blind SQL Injection": "sql-injection",
	"Command execution": "command-injection", "Path Traversal": "path-traversal", "Open Redirect": "open-redirect",
	"CRLF Injection": "header-injection", "Content Security Policy Configuration": "csp",
	"HttpOnly Flag cookie": "cookie-flags", "Secure Flag cookie": "cookie-flags", "HTTP Secure Headers": "headers",
}

// wapitiResult leaves out the anomalies, which are errors of the site and claim no flaw.
type wapitiResult struct {
	Vulnerabilities map[string][]struct{ Path, Parameter, Info string }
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
			check := cmp.Or(wapitiChecks[category], category)
			if strings.Contains(f.Info, "X-Frame-Options") {
				check = "clickjacking"
			}
			reports = append(reports, report{check, f.Path, f.Parameter})
		}
	}
	return reports
}
