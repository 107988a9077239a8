package dashboard

import (
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

func rulesIn(text string) ([]spec.Rule, error) {
	return postedRules(&call{request: &http.Request{PostForm: url.Values{"rules": {text}}}})
}

func TestTheFormShowsRulesAsItReadsThem(t *testing.T) {
	rules := []spec.Rule{
		{Kind: spec.RuleRange, Text: "no: 007 # <b>", Route: "POST /orders/*/items", Field: "true", Min: new(0.5), Max: new(1e6)},
		{Kind: spec.RuleCount, Route: "POST /a",
			Test: &spec.RuleTest{Action: spec.TestRequest{URL: "{{a}}", JSON: json.RawMessage(`{"n":"1"}`)}}},
	}
	if got, err := rulesIn(strings.ReplaceAll(rulesText(rules), "\n", "\r\n")); err != nil || !reflect.DeepEqual(got, rules) {
		t.Errorf("%+v, %v from\n%s", got, err, rulesText(rules))
	}
	if got, err := rulesIn(" \n"); err != nil || got == nil || len(got) > 0 {
		t.Errorf("an emptied field gives %v, %v", got, err)
	}
	for text, want := range map[string]string{"A coupon works once": "a YAML list", "- {kind: count, maximum: 2}": "maximum"} {
		if _, err := rulesIn(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
