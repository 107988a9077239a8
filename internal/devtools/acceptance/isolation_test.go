package acceptance_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
)

// bodiesWithIDs has a sound body for each operation that takes an id there.
var bodiesWithIDs = map[string]string{
	"createScan": `{"target": "SITE", "application": "shop", "mode": "quick", "limits": {"max_requests": 5}, ` +
		`"baseline": {"scan_id": "{scan_id}", "part_ids": ["{part_id}"]}}`,
	"createApplication": `{"name": "another", "scan_id": "{scan_id}"}`,
	"createReport":      `{"scan_id": "{scan_id}", "format": "json"}`,
	"createSchedule":    `{"scan_id": "{scan_id}", "schedule": {"frequency": "monthly"}, "paused": true}`,
	"updateSchedule":    `{"scan_id": "{other_scan_id}"}`,
	"updateFindings":    `{"finding_ids": ["{finding_id}"], "status": "accepted"}`,
	"createTicket":      `{"tracker_id": "{tracker_id}"}`,
}

// overlooked are the operations for which an unknown id may be no error: it matches nothing.
var overlooked = []string{"listReports", "listWebhookDeliveries", "updateFindings"}

// idFields lists the members of a schema, at any depth, that hold the id of one of the service's records.
func idFields(document *huma.OpenAPI, schema *huma.Schema) (names []string) {
	if schema == nil {
		return nil
	} else if schema.Ref != "" {
		return idFields(document, document.Components.Schemas.SchemaFromRef(schema.Ref))
	}
	for name, member := range schema.Properties {
		if name != "client_id" && strings.HasSuffix(strings.TrimSuffix(name, "s"), "_id") {
			names = append(names, name)
		}
		names = append(names, idFields(document, member)...)
	}
	return append(names, idFields(document, schema.Items)...)
}

// templateOf gives an operation's path and body, with a placeholder wherever the OpenAPI document says that it takes an id.
func templateOf(t *testing.T, document *huma.OpenAPI, o api.Operation) (path, body string) {
	item := document.Paths[o.Path]
	described := map[string]*huma.Operation{"GET": item.Get, "POST": item.Post, "PUT": item.Put, "PATCH": item.Patch,
		"DELETE": item.Delete}[o.Method]
	var query []string
	for _, parameter := range described.Parameters {
		if parameter.In == "query" && strings.HasSuffix(parameter.Name, "_id") {
			query = append(query, parameter.Name+"={"+parameter.Name+"}")
		}
	}
	if body = bodiesWithIDs[o.ID]; described.RequestBody != nil {
		for _, name := range idFields(document, described.RequestBody.Content["application/json"].Schema) {
			if !strings.Contains(body, `"`+name+`"`) {
				t.Errorf("this test has no body with %s for %s", name, o.ID)
			}
		}
	}
	return strings.TrimSuffix(strings.TrimPrefix(o.Path, api.Prefix)+"?"+strings.Join(query, "&"), "?"), body
}

// keyedOperations are all but those that a link's token opens.
func keyedOperations() []api.Operation {
	return slices.DeleteFunc(api.Operations(), func(o api.Operation) bool {
		return !strings.HasPrefix(o.Path, api.Prefix) || o.ID == "download"
	})
}

func TestNoRouteOrPageServesAnotherAccount(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := harness.Start(t)
	var accounts [2]furnished
	for i := range accounts {
		accounts[i] = furnish(service, service.NewUser(), harness.NewLeakySite(t, harness.Leaks{Framed: []string{"a"}}).Scan(""))
	}
	owner, other := accounts[0], accounts[1]
	ownersBrowser, othersBrowser := signedIn(t, service, owner.User), signedIn(t, service, other.User)
	service.GiveKeyToOwner(other.User)
	owner.ids["session_id"], other.ids["session_id"] = sessionOf(t, service, ownersBrowser), sessionOf(t, service, othersBrowser)
	// Its finding must have no ticket, or asking for one would not come to choosing a tracker.
	harness.Eventually(t, "the ticket is unlinked", func() bool {
		return other.Do(other.fill("DELETE /findings/{finding_id}/ticket", other), nil).Success
	})
	audited := owner.Get("/audit").Pagination.Total

	tryEveryPage(t, service, owner, other, ownersBrowser, othersBrowser)
	tryEveryRoute(t, owner, other)
	if now := owner.Get("/audit").Pagination.Total; now != audited {
		t.Errorf("%d things were done to the account", now-audited)
	}
}

// tryEveryRoute has other send each of owner's ids in each place that takes one, and owner's read-only key try everything.
func tryEveryRoute(t *testing.T, owner, other furnished) {
	document, reader := api.Document(), owner.WithKey(owner.shownOnce["read-only key"])
	soundBodies := map[string]string{}
	for _, o := range keyedOperations() {
		path, body := templateOf(t, document, o)
		template := o.Method + " " + path + "\n" + strings.Replace(body, "SITE", other.site, 1)
		send := func(as harness.User, filled string) harness.Reply {
			request, body, _ := strings.Cut(filled, "\n")
			return as.Do(request, body)
		}
		for _, foreign := range mixtures(template) {
			request := other.fill(template, owner, foreign...)
			reply := send(other.User, request)
			if owner.notShown(request, string(reply.Body)); !reply.Success || !slices.Contains(overlooked, o.ID) {
				reply.Refused(404, problem.NotFound)
			} else if data := string(reply.Data); data != "[]" && !strings.Contains(data, `"updated_count":0`) {
				t.Errorf("%s answered %s", request, data)
			}
		}
		if body != "" {
			soundBodies[o.ID] = template
		}
		if o.Method != http.MethodGet {
			send(reader, owner.fill(template, owner)).Refused(403, problem.Forbidden, "read-only")
			continue
		}
		send(reader, owner.fill(template, owner)).Is(200)
		// Lists are also asked for whole, and one's own records must show nothing of their namesakes.
		whole, _, _ := strings.Cut(path, "?")
		for _, own := range slices.Compact([]string{other.fill(path, other), other.fill(whole, other)}) {
			owner.notShown(own, string(other.Get(own).Body))
		}
	}
	// The refusals above were for the ids alone.
	for _, id := range slices.Sorted(maps.Keys(soundBodies)) {
		request, body, _ := strings.Cut(other.fill(soundBodies[id], other), "\n")
		if reply := other.Do(request, body); !reply.Success {
			t.Errorf("with its own ids, %s answered %s", request, reply.Body)
		}
	}
}
