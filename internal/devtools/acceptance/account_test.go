package acceptance_test

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
)

func TestKeys(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	made := harness.Data[wire.Key](user.Do("POST /keys", account.KeyRequest{Name: "ci", ExpiresAt: new(time.Now().Add(time.Hour))}).Is(201))
	second := user.WithKey(made.APIKey)
	if got := harness.Data[wire.Account](second.Get("/account")); got.ID != user.AccountID {
		t.Fatalf("the new key opens %+v", got)
	}
	list := user.Get("/keys")
	if keys := harness.Data[[]wire.Key](list); len(keys) != 2 || keys[0].Name != "ci" || strings.Contains(string(list.Body), made.APIKey) {
		t.Fatalf("keys: %s", list.Body)
	}
	user.Do("POST /keys", `{}`).Refused(400, problem.Validation, "name")
	user.Do("POST /keys", `{"name": "old", "expires_at": "2001-01-01T00:00:00Z"}`).Refused(400, problem.Validation, "expires_at", "past")
	user.Do("POST /keys", `{"name": "vague", "expires_at": "tomorrow"}`).Refused(400, problem.Validation, "expires_at")

	user.Do("DELETE /keys/"+made.ID, nil).Is(200)
	for _, key := range []string{made.APIKey, "", "nonsense", user.Key + "x", user.Key[:len(user.Key)-1]} {
		user.WithKey(key).Get("/scans").Refused(401, problem.Unauthorized)
	}
	var actions []string
	for _, entry := range harness.Data[[]account.AuditEntry](user.Get("/audit")) {
		actions = append(actions, entry.Action+" by "+entry.Actor)
	}
	want := []string{"key.revoked by owner@example.test", "key.created by owner@example.test",
		"allowance.added by operator", "key.created by operator", "account.created by operator"}
	if !slices.Equal(actions, want) {
		t.Errorf("audit = %q, want %q", actions, want)
	}
}

func TestRoutesWithoutAKey(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	user.Get("/nothing/here").Refused(404, problem.NotFound, "/v1/nothing/here")
	user.Do("PUT /scans", nil).Refused(404, problem.NotFound, "PUT")
	user.Get("/scans/"+strings.Repeat("x", 3000)).Refused(404, problem.NotFound)

	var document struct {
		OpenAPI string
		Paths   map[string]json.RawMessage
	}
	porttest.OK(t, json.Unmarshal(user.WithKey("").Get("/openapi.json").Is(200).Body, &document))
	if document.OpenAPI != "3.1.0" || document.Paths["/v1/scans/{scan_id}/status"] == nil {
		t.Errorf("document: %+v", document)
	}
	user.URL = strings.TrimSuffix(user.URL, api.Prefix)
	user.WithKey("").Get("/healthz").Is(200)
}

func TestARepeatedCreationMakesOneRecord(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	ids := make([]string, 4)
	var group sync.WaitGroup
	for i := range ids {
		group.Go(func() {
			ids[i] = harness.Data[wire.Scan](user.Do("POST /scans", harness.SlowScan(site), "Idempotency-Key", "build-7").Is(201)).ID
		})
	}
	group.Wait()
	defer user.Cancel(ids[0])
	if total := user.Get("/scans").Pagination.Total; total != 1 || len(slices.Compact(slices.Clone(ids))) != 1 {
		t.Fatalf("%d scans, with ids %v", total, ids)
	}
	user.Do("POST /scans", scan.Request{Target: site.URL}, "Idempotency-Key", "build-7").Refused(400, problem.Validation, "Idempotency-Key")

	first := harness.Data[wire.Key](user.Do("POST /keys", `{"name": "ci"}`, "Idempotency-Key", "key-1"))
	again := harness.Data[wire.Key](user.Do("POST /keys", `{ "name":"ci" }`, "Idempotency-Key", "key-1"))
	if first.ID != again.ID || first.APIKey == "" || again.APIKey != "" {
		t.Errorf("keys: %+v, then %+v", first, again)
	}
}
