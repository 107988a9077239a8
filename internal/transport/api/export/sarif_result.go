package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

const (
	siteWideRoute = "*"
	// GitHub refuses an empty or absolute uri, so these stand for what has no relative path.
	rootURI     = "(root)"
	siteWideURI = "(site-wide)"
)

type result struct {
	RuleID       string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      message           `json:"message"`
	Locations    []location        `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Suppressions []suppression     `json:"suppressions"`
	Properties   resultProperties  `json:"properties"`
}

type location struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region json.RawMessage `json:"region"`
	} `json:"physicalLocation"`
}

// firstCharacter is every location's region: an endpoint has no lines, but GitHub requires a whole region.
var firstCharacter = json.RawMessage(`{"startLine":1,"startColumn":1,"endLine":1,"endColumn":2}`)

type suppression struct {
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	Justification string `json:"justification"`
}

type resultProperties struct {
	FindingID   string             `json:"findingId"`
	Severity    finding.Severity   `json:"severity"`
	CVSSScore   float64            `json:"cvssScore"`
	CVSSVector  string             `json:"cvssVector"`
	CWE         string             `json:"cwe"`
	Confidence  outcome.Confidence `json:"confidence"`
	Status      finding.Status     `json:"status"`
	Application string             `json:"application,omitempty"`
}

func resultOf(f wire.FindingDetail) result {
	var where location
	where.Physical.Artifact.URI, where.Physical.Region = uriOf(f), firstCharacter
	return result{
		RuleID: f.Check, Level: levelOf(f.Severity), Message: messageOf(summaryOf(f), maxMessage),
		Locations:    []location{where},
		Fingerprints: map[string]string{"primaryLocationLineHash": f.Fingerprint + ":1"},
		Suppressions: suppressionsOf(f),
		Properties: resultProperties{
			FindingID: f.ID, Severity: f.Severity, CVSSScore: f.CVSSScore, CVSSVector: f.CVSSVector, CWE: f.CWEID,
			Confidence: f.Confidence, Status: f.Status, Application: f.Application,
		},
	}
}

func levelOf(severity finding.Severity) string {
	switch severity {
	case finding.Critical, finding.High:
		return "error"
	case finding.Medium:
		return "warning"
	default:
		return "note"
	}
}

// summaryOf states the finding's own score, since its rule's may be higher.
func summaryOf(f wire.FindingDetail) string {
	where := "Seen at"
	if f.Route == siteWideRoute {
		where = "Site-wide, as at"
	}
	return fmt.Sprintf("%s (%s, CVSS %.1f). %s %s %s. %s",
		f.Title, f.Severity, f.CVSSScore, where, f.Endpoint.Method, cmp.Or(f.Endpoint.Path, "/"), f.Description)
}

// suppressionsOf is never nil: SARIF wants the array on every result of a run or on none.
// A finding marked fixed is not suppressed, because this scan did see it.
func suppressionsOf(f wire.FindingDetail) []suppression {
	var reason string
	switch f.Status {
	case finding.Accepted:
		reason = "Accepted risk. "
	case finding.FalsePositive:
		reason = "False positive. "
	default:
		return []suppression{}
	}
	return []suppression{{Kind: "external", Status: "accepted", Justification: messageOf(reason+f.Notes, maxMessage).Text}}
}

// uriOf gives a relative reference that is the same in every scan. It follows
// the route, which is the path less the ids and session parameters that vary.
func uriOf(f wire.FindingDetail) string {
	if f.Route == siteWideRoute {
		return siteWideURI
	}
	path := cmp.Or(f.Route, f.Endpoint.Path)
	var segments []string
	for segment := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '/' }) {
		segments = append(segments, encodeSegment(segment))
	}
	if len(segments) == 0 {
		return rootURI
	}
	if strings.HasSuffix(path, "/") {
		segments = append(segments, "")
	}
	return strings.Join(segments, "/")
}

// encodeSegment encodes a segment once, whether or not it came encoded.
func encodeSegment(segment string) string {
	if decoded, err := url.PathUnescape(segment); err == nil {
		segment = decoded
	}
	if segment == "." || segment == ".." {
		// Resolved, these would lead out of the checkout.
		return "(" + segment + ")"
	}
	// A colon would make the first segment a scheme.
	return strings.ReplaceAll(url.PathEscape(strings.ToValidUTF8(segment, "\uFFFD")), ":", "%3A")
}
