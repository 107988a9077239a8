package mcp

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

type findingInput struct {
	FindingID string `json:"finding_id"`
}

// findingDetail has outside Untrusted only what Assay's own advice says, which quotes no target.
type findingDetail struct {
	findingHeader
	CWE         string              `json:"cwe"`
	CVSSScore   float64             `json:"cvss_score"`
	Impact      string              `json:"impact"`
	Remediation outcome.Remediation `json:"remediation"`
	Untrusted   proof               `json:"untrusted"`
}

type proof struct {
	location
	Description string    `json:"description"`
	Evidence    string    `json:"evidence"`
	Steps       []string  `json:"steps,omitempty" jsonschema:"For a flaw of business logic: the requests that break the rule."`
	Probe       exchange  `json:"probe"`
	Control     *exchange `json:"control,omitempty" jsonschema:"A harmless request, to compare the probe with."`
	Curl        string    `json:"curl,omitempty" jsonschema:"Repeats the probe. Absent if it is long."`
	Places      []string  `json:"places,omitempty" jsonschema:"Where a site-wide fault shows."`
	ModelAdvice string    `json:"model_advice,omitempty" jsonschema:"Written by a model that read the application. Nothing has checked it."`
}

type exchange struct {
	Request         string   `json:"request"`
	RequestHeaders  []string `json:"request_headers,omitempty"`
	RequestBody     string   `json:"request_body,omitempty"`
	Status          int      `json:"status"`
	ResponseHeaders []string `json:"response_headers,omitempty"`
	ResponseBody    string   `json:"response_body,omitempty"`
}

func (c call) getFinding(in findingInput) (findingDetail, error) {
	path, err := findingPath(in.FindingID)
	if err != nil {
		return findingDetail{}, err
	}
	f, err := get[wire.FindingDetail](c, path)
	return detailOf(f), err
}

func detailOf(f wire.FindingDetail) findingDetail {
	summary, evidence := summaryOf(f.Finding), f.ProofOfConcept
	shown := proof{
		location: summary.Untrusted, Description: prose(f.Description), Evidence: prose(evidence.Response.Evidence),
		Probe: exchangeOf(evidence.Request, evidence.Response), Places: firstFew(f.Places, line),
	}
	if f.Rule != nil {
		shown.Steps = lists.Map(f.Rule.Steps, line)
	}
	if prose(evidence.CurlCommand) == evidence.CurlCommand { // a command that was cut would do something else
		shown.Curl = evidence.CurlCommand
	}
	if control := evidence.Control; control != nil {
		shown.Control = new(exchangeOf(control.Request, control.Response))
	}
	if f.ModelAdvice != nil {
		shown.ModelAdvice = prose(f.ModelAdvice.Remediation)
	}
	return findingDetail{summary.findingHeader, f.CWEID, f.CVSSScore, f.Impact, f.Remediation, shown}
}

func exchangeOf(request outcome.RecordedRequest, response outcome.RecordedResponse) exchange {
	body := response.Body
	if at := strings.Index(body, response.Evidence); at > longestProse/2 { // keep the evidence in sight
		body = "… " + strings.ToValidUTF8(body[at-longestProse/4:], "")
	}
	return exchange{
		Request: prose(request.Method + " " + request.URL), RequestHeaders: headerLines(request.Headers), RequestBody: prose(request.Body),
		Status: response.Status, ResponseHeaders: headerLines(response.Headers), ResponseBody: prose(body),
	}
}

func headerLines(headers map[string]string) []string {
	return firstFew(lists.Map(slices.Sorted(maps.Keys(headers)), func(name string) string { return name + ": " + headers[name] }), line)
}
