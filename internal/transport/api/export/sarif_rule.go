package export

import (
	"cmp"
	"strconv"
	"strings"

	"assay/internal/transport/api/wire"
)

// maxRuleText is GitHub's limit on a rule's descriptions.
const maxRuleText = 1024

type rule struct {
	ID               string         `json:"id"`
	ShortDescription message        `json:"shortDescription"`
	FullDescription  message        `json:"fullDescription"`
	Help             message        `json:"help"`
	Configuration    configuration  `json:"defaultConfiguration"`
	Properties       ruleProperties `json:"properties"`

	score float64
}

type configuration struct {
	Level string `json:"level"`
}

type ruleProperties struct {
	Tags []string `json:"tags"`
	// SecuritySeverity is absent for a score of 0, which GitHub does not allow.
	SecuritySeverity string `json:"security-severity,omitempty"`
}

// ruleOf describes a check by its worst finding. The id is the check alone: a
// finding's score and subcategory can change between scans while its
// fingerprint does not, and a new id would close its alert and open another.
// Titles and descriptions name one finding's input, so the rule uses neither.
func ruleOf(worst wire.FindingDetail) rule {
	name := checkName(worst.Check)
	r := rule{
		ID:               worst.Check,
		ShortDescription: messageOf(name, maxRuleText),
		FullDescription:  messageOf(cmp.Or(worst.Impact, name), maxRuleText),
		Help:             messageOf(cmp.Or(worst.Remediation.Summary, name), maxMessage),
		Configuration:    configuration{levelOf(worst.Severity)},
		Properties:       ruleProperties{Tags: []string{"security"}},
		score:            worst.CVSSScore,
	}
	if len(worst.Remediation.References) > 0 {
		r.Help.Text += "\n\nSee " + strings.Join(worst.Remediation.References, " and ")
	}
	if worst.CWEID != "" {
		r.Properties.Tags = append(r.Properties.Tags, "external/cwe/"+strings.ToLower(worst.CWEID))
	}
	if worst.CVSSScore > 0 {
		r.Properties.SecuritySeverity = strconv.FormatFloat(worst.CVSSScore, 'f', 1, 64)
	}
	return r
}

// checkName spells an id such as reflected-xss as a heading.
func checkName(check string) string {
	words := strings.Split(check, "-")
	for i, word := range words {
		switch word {
		case "api", "cors", "csp", "csrf", "idor", "jwt", "ldap", "sql", "ssrf", "ssti", "tls", "xss", "xxe":
			words[i] = strings.ToUpper(word)
		default:
			if i == 0 && word != "" {
				words[i] = strings.ToUpper(word[:1]) + word[1:]
			}
		}
	}
	return strings.Join(words, " ")
}
