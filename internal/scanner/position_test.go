package scanner

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// bodySite echoes one value of an XML body and one GraphQL variable. It ignores their neighbours.
func bodySite(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		Term      string `xml:"term"`
		Variables struct{ Term string }
	}
	switch r.URL.Path {
	case "/":
		writePage(w, `<script>
			fetch("/find", {method: "POST", body: "<find page='1'><term>" + term + "</term></find>"})
			fetch("/graph", {method: "POST",
				body: JSON.stringify({query: "query ($term: String, $page: Int) { find(term: $term, page: $page) }", variables})})
			</script>`)
	case "/find":
		_ = xml.NewDecoder(r.Body).Decode(&sent)
		writePage(w, "<p>"+sent.Term+"</p>")
	case "/graph":
		_ = json.NewDecoder(r.Body).Decode(&sent)
		writePage(w, "<p>"+sent.Variables.Term+"</p>")
	default:
		http.NotFound(w, r)
	}
}

func TestFlawsAreFoundInXMLValuesAndGraphQLVariables(t *testing.T) {
	all := identities(scan(t, config(serve(t, bodySite))).Findings())
	got := slices.DeleteFunc(all, func(id string) bool { return !strings.HasPrefix(id, "reflected-xss") })
	if want := []string{"reflected-xss POST /find xml /find/term",
		"reflected-xss POST /graph (query find) graphql term"}; !slices.Equal(got, want) {
		t.Errorf("found %q", got)
	}
}
