package check

import (
	"cmp"
	_ "embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"assay/internal/scanmodel/outcome"
)

// controlGroups are the compliance controls of each group that advice can name.
var controlGroups = sync.OnceValue(func() map[string]controls { return MustDecode[map[string]controls](complianceFile) })

//go:embed compliance.yaml
var complianceFile []byte

// adviceText is the part of the advice that a variant may override. In Title and
// Description, {input} and {route} stand for the finding's own.
type adviceText struct {
	Title, Subcategory, CWE string
	Description, Impact     string
	CVSSVector              string `yaml:"cvss"`
}

// TrustedVariant is used, if the advice has it, for a flaw that is open only to a user whom the application trusts more than others.
const TrustedVariant = "trusted"

// Advice is what a finding says about its kind of flaw: the prose, the rating,
// the remedy and the controls that it bears on.
type Advice struct {
	Text     adviceText `yaml:",inline"`
	Variants map[string]adviceText
	// RatedByIdentity is set when an attacker must send the probe as the scan did, so that the vector takes
	// its privileges from the least privileged user to whom the flaw shows.
	RatedByIdentity bool `yaml:"rated_by_identity"`
	Category        string
	// OWASP has the tags that do not follow from the CWE by owasp.yaml.
	OWASP []string
	// Controls names a group in compliance.yaml.
	Controls   string
	Remedy     string
	Example    struct{ Language, Vulnerable, Secure string }
	References []string
}

type controls struct {
	PCIDSS                           []string `yaml:"pci_dss"`
	CIS, SOC2, ISO27001, HIPAA, GDPR []string
}

// ReadAdvice reads the check's file of advice.
func (c Check) ReadAdvice() (advice Advice, _ error) {
	if c.Advice == nil {
		return advice, fmt.Errorf("the check %s sets no Advice", c.ID)
	}
	content, err := fs.ReadFile(c.Advice, "advice/"+c.ID+".yaml")
	if err == nil {
		err = decode(content, &advice)
	}
	if err != nil {
		return advice, fmt.Errorf("advice for %s: %w", c.ID, err)
	}
	return advice, nil
}

// Describe fills in the prose, rating, remediation and compliance of a finding
// whose identity is set. The empty variant is the check's usual case.
func (c Check) Describe(finding *outcome.Finding, variant string) error {
	advice, err := c.ReadAdvice()
	if err != nil {
		return err
	}
	override, known := advice.Variants[variant]
	if variant != "" && !known {
		return fmt.Errorf("advice for %s has no variant %q", c.ID, variant)
	}
	group := controlGroups()[advice.Controls]
	fill := strings.NewReplacer("{input}", inputPhrase(finding.Input), "{route}", finding.Route)

	finding.Title = fill.Replace(cmp.Or(override.Title, advice.Text.Title))
	finding.Description = fill.Replace(cmp.Or(override.Description, advice.Text.Description))
	finding.Impact = cmp.Or(override.Impact, advice.Text.Impact)
	finding.Category = advice.Category
	finding.Subcategory = cmp.Or(override.Subcategory, advice.Text.Subcategory)
	finding.CWE = cmp.Or(override.CWE, advice.Text.CWE)
	finding.CVSSVector = cmp.Or(override.CVSSVector, advice.Text.CVSSVector)
	finding.Remediation = outcome.Remediation{
		Summary:     advice.Remedy,
		CodeExample: outcome.CodeExample(advice.Example),
		References:  advice.References,
	}
	finding.Compliance = outcome.Compliance{
		PCIDSS: group.PCIDSS, OWASPTop10: owaspTags(finding.CWE, advice.OWASP), CIS: group.CIS, SOC2: group.SOC2,
		ISO27001: group.ISO27001, HIPAA: group.HIPAA, GDPR: group.GDPR,
	}
	return nil
}

// inputNouns name the locations of inputs whose own names do not serve in prose.
var inputNouns = map[string]string{
	"query": "query parameter", "path": "path segment", "form": "form field", "multipart": "form field",
	"json": "JSON field", "xml": "XML value", "graphql": "GraphQL variable",
}

// inputPhrase names an input as prose does, such as: query parameter "q".
func inputPhrase(input outcome.Input) string {
	noun := cmp.Or(inputNouns[input.In], input.In)
	if input.In == "path" || input.In == "port" {
		return noun + " " + input.Name
	}
	return fmt.Sprintf("%s %q", noun, input.Name)
}
