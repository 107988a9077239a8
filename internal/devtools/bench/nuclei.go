package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strconv"
)

// templatesVariable names the folder of Nuclei's fuzzing templates.
const templatesVariable = "NUCLEI_TEMPLATES"

// nucleiChecks are by a template's tag.
var nucleiChecks = map[string]string{
	"xss": "reflected-xss", "sqli": "sql-injection", "cmdi": "command-injection", "rce": "command-injection", "lfi": "path-traversal",
	"redirect": "open-redirect", "crlf": "header-injection", "ssti": "template-injection", "xxe": "xxe",
}

// katanaWithNuclei crawls with the one, and fuzzes the requests that it found with the other.
func katanaWithNuclei(katana, nuclei, templates string) scanner {
	return scanner{"katana with Nuclei", func(ctx context.Context, t *trial) ([]report, error) {
		both := []string{"-disable-update-check", "-silent", "-jsonl", "-rate-limit", strconv.Itoa(uncapped)}
		if t.target.cookie != "" {
			both = append(both, "-H", "Cookie: "+t.target.cookie)
		}
		// katana ends only when its queue has been empty for as long as its timeout, which is 10 seconds by default.
		crawl := []string{"-u", t.target.url, "-timeout", "1", "-depth", "10", "-js-crawl", "-automatic-form-fill", "-output", "requests.jsonl"}
		if err := t.run(ctx, nil, katana, append(crawl, both...)...); err != nil {
			return nil, err
		}
		// At its default frequency, Nuclei gives up on a parameter's name after ten misses.
		fuzz := []string{
			"-list", "requests.jsonl", "-input-mode", "jsonl", "-dast", "-templates", templates,
			"-no-interactsh", "-fuzz-param-frequency", "1000000", "-output", "result.jsonl",
		}
		if err := t.run(ctx, nil, nuclei, append(fuzz, both...)...); err != nil {
			return nil, err
		}
		lines, err := os.ReadFile(t.file("result.jsonl"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return nucleiReports(lines)
	}}
}

func nucleiReports(lines []byte) ([]report, error) {
	var reports []report
	for decoder := json.NewDecoder(bytes.NewReader(lines)); decoder.More(); {
		var result struct {
			Template  string `json:"template-id"`
			Address   string `json:"matched-at"`
			Parameter string `json:"fuzzing_parameter"`
			Info      struct{ Tags []string }
		}
		if err := decoder.Decode(&result); err != nil {
			return nil, err
		}
		r := report{result.Template, result.Address, result.Parameter}
		if address, err := url.Parse(result.Address); err == nil {
			r.route = address.Path
		}
		for _, tag := range result.Info.Tags {
			r.check = cmp.Or(nucleiChecks[tag], r.check)
		}
		reports = append(reports, r)
	}
	return reports, nil
}
