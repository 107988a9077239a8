// Package advice holds what a finding says about its kind of flaw: the prose,
// the rating, the remedy and the controls that it bears on. All of it is data,
// in one file per check.
package advice

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/scanmodel/outcome"
)

//go:embed data/*.yaml
var files embed.FS

// wording is the part of an entry that a variant may override. In Title and
// Description, {input} and {route} stand for the finding's own.
type wording struct {
	Title       string `yaml:"title"`
	Subcategory string `yaml:"subcategory"`
	CWE         string `yaml:"cwe"`
	CVSSVector  string `yaml:"cvss"`
	Description string `yaml:"description"`
	Impact      string `yaml:"impact"`
}

type entry struct {
	Wording  wording            `yaml:",inline"`
	Variants map[string]wording `yaml:"variants"`
	Category string             `yaml:"category"`
	OWASP    []string           `yaml:"owasp"`
	// Controls names a group in compliance.yaml.
	Controls string `yaml:"controls"`
	Remedy   string `yaml:"remedy"`
	Example  struct {
		Language   string `yaml:"language"`
		Vulnerable string `yaml:"vulnerable"`
		Secure     string `yaml:"secure"`
	} `yaml:"example"`
	References []string `yaml:"references"`
}

type controls struct {
	PCIDSS   []string `yaml:"pci_dss"`
	CIS      []string `yaml:"cis"`
	SOC2     []string `yaml:"soc2"`
	ISO27001 []string `yaml:"iso27001"`
	HIPAA    []string `yaml:"hipaa"`
	GDPR     []string `yaml:"gdpr"`
}

// Describe fills in the prose, rating, remediation and compliance of a finding
// whose identity is set. The empty variant is the check's usual case.
func Describe(finding *outcome.Finding, variant string) error {
	var e entry
	if err := load(finding.Check, &e); err != nil {
		return err
	}
	override, known := e.Variants[variant]
	if variant != "" && !known {
		return fmt.Errorf("advice for %s has no variant %q", finding.Check, variant)
	}
	var groups map[string]controls
	if err := load("compliance", &groups); err != nil {
		return err
	}
	group := groups[e.Controls]
	fill := strings.NewReplacer("{input}", inputPhrase(finding.Input), "{route}", finding.Route)

	finding.Title = fill.Replace(cmp.Or(override.Title, e.Wording.Title))
	finding.Description = fill.Replace(cmp.Or(override.Description, e.Wording.Description))
	finding.Impact = cmp.Or(override.Impact, e.Wording.Impact)
	finding.Category = e.Category
	finding.Subcategory = cmp.Or(override.Subcategory, e.Wording.Subcategory)
	finding.CWE = cmp.Or(override.CWE, e.Wording.CWE)
	finding.CVSSVector = cmp.Or(override.CVSSVector, e.Wording.CVSSVector)
	finding.Remediation = outcome.Remediation{
		Summary:     e.Remedy,
		CodeExample: outcome.CodeExample(e.Example),
		References:  e.References,
	}
	finding.Compliance = outcome.Compliance{
		PCIDSS: group.PCIDSS, OWASPTop10: e.OWASP, CIS: group.CIS, SOC2: group.SOC2,
		ISO27001: group.ISO27001, HIPAA: group.HIPAA, GDPR: group.GDPR,
	}
	return nil
}

func load(name string, into any) error {
	content, err := files.ReadFile("data/" + name + ".yaml")
	if err != nil {
		return fmt.Errorf("no advice for %s: %w", name, err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("advice for %s: %w", name, err)
	}
	return nil
}

// inputPhrase names an input as prose does, such as: query parameter "q".
func inputPhrase(input outcome.Input) string {
	noun := input.In
	switch input.In {
	case "query":
		noun = "query parameter"
	case "path":
		return "path segment " + input.Name
	case "port":
		return "port " + input.Name
	case "xml":
		noun = "XML value"
	case "graphql":
		noun = "GraphQL variable"
	case "form", "multipart":
		noun = "form field"
	case "json":
		noun = "JSON field"
	}
	return fmt.Sprintf("%s %q", noun, input.Name)
}
