package schedule_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/practice/challengelab"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// fieldsOf gives the JSON paths of a type's fields. What a pointer or a list holds travels whole, and counts as one.
func fieldsOf(t reflect.Type, within string) (paths []string) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Type.Kind() == reflect.Struct {
			paths = append(paths, fieldsOf(field.Type, within+name+".")...)
		} else {
			paths = append(paths, within+name)
		}
	}
	return paths
}

// sampleFields gives a value for each field of a scan's request, other than the one that the fixture's scan has.
func (f *fixture) sampleFields() map[string]string {
	secure := httptest.NewTLSServer(http.NotFoundHandler())
	secure.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	const findings, bearer = `[{"check": "csp"}]`, `{"type": "bearer", "token": "another-token"}`
	part := harness.Data[scan.UploadedPart](f.user.Do("POST /scans/baseline-parts", `{"findings": `+findings+`}`))
	client := porttest.Must(challengelab.ClientCertificate())
	// Each is valid only with the other.
	cert, key := fmt.Sprintf("%q", client.ClientCertPEM), fmt.Sprintf("%q", client.ClientKeyPEM)
	return map[string]string{
		"tls.client_cert_pem": cert + `, "client_key_pem": ` + key, "tls.client_key_pem": key + `, "client_cert_pem": ` + cert,
		"target": `"` + f.site.URL + `/other"`, "mode": `"deep"`, "type": `"api"`, "name": `"A"`, "application": `"B"`, "project": `"C"`,
		"authentication": bearer, "identities": `[{"name": "bo", "authentication": ` + bearer + `}]`, "api_description": `{"url": "/api"}`,
		"scope.include": `["/a"]`, "scope.exclude": `["/b"]`, "scope.origins": `["` + secure.URL + `"]`, "instructions": `"Skip /c"`,
		"writes": `"none"`, "allow_writes": `["POST /d"]`, "dry_run": "true", "headers": `{"X-Pass": "word"}`,
		"rules": `[{"kind": "count", "route": "POST /e"}]`, "checks.include": `["csp"]`, "checks.exclude": `["hsts"]`,
		"limits.requests_per_second": "1", "limits.max_requests": "2", "limits.max_duration_seconds": "3", "limits.max_model_tokens": "4",
		"tls.ca_pem": fmt.Sprintf("%q", authority), "tls.insecure": "true", "webhooks": `[{"url": "https://hooks.test/assay"}]`,
		"baseline.scan_id": `"` + f.scanID + `"`, "baseline.findings": findings, "baseline.part_ids": `["` + part.ID + `"]`,
	}
}

// settings is all that a run was asked to do.
type settings struct {
	Spec             spec.Scan
	Baseline         scan.Baseline
	Labels, Webhooks []string
}

func (f *fixture) settingsOf(scanID string) settings {
	ran := porttest.Must(f.Operator.Scans.Get(f.T.Context(), account.Operator(f.user.AccountID), scanID))
	authorised := porttest.Must(f.Operator.Scans.Authorise(f.T.Context(), ran))
	authorised.Spec.ID = ""
	webhooks := harness.Data[[]wire.Webhook](f.user.Get("/scans/" + scanID + "/webhooks"))
	return settings{authorised.Spec, authorised.Baseline, []string{ran.Name, ran.Application, ran.Project},
		lists.Map(webhooks, func(w wire.Webhook) string { return w.URL })}
}

// same takes an empty list for none.
func same[T any](a, b T) bool {
	text := func(value T) string {
		return strings.ReplaceAll(string(porttest.Must(json.Marshal(value))), ":[]", ":null")
	}
	return text(a) == text(b)
}

func TestEveryFieldOfAScanTakesEffectOrIsRefusedByName(t *testing.T) {
	slow.Test(t)
	f := start(t)
	plain := f.settingsOf(f.scanID)
	refusedBy := map[string][]string{
		"rescan": {"target", "baseline"}, "schedule": {"target", "baseline", "dry_run"},
		"replay": {"baseline", "dry_run", "api_description", "webhooks"},
	}
	for _, path := range fieldsOf(reflect.TypeFor[scan.Request](), "") {
		sample := f.sampleFields()[path] // anew, since the clock passes the expiry of its baseline
		if sample == "" {
			t.Fatalf("this test has no sample of %s", path)
		}
		field, member, nested := strings.Cut(path, ".")
		change := fmt.Sprintf(`{%q: %s}`, field, sample)
		if nested {
			change = fmt.Sprintf(`{%q: {%q: %s}}`, field, member, sample)
		}
		if slices.Contains([]string{"scope.origins", "tls.ca_pem", "tls.insecure"}, path) { // which the stored login does not follow
			change = fmt.Sprintf(`{"authentication": %s, %s`, porttest.Must(json.Marshal(plain.Spec.Authentication)), change[1:])
		}
		request := scan.Request{Target: plain.Spec.Target, Authentication: new(*plain.Spec.Authentication)}
		porttest.OK(t, json.Unmarshal([]byte(change), &request))
		want := f.settingsOf(f.user.Start(request).ID)
		if same(want, plain) {
			t.Errorf("a scan ignores %s", path)
		}
		expect := func(way string, reply harness.Reply, scanID func() string) {
			if slices.Contains(refusedBy[way], field) {
				reply.Refused(400, problem.Validation, field)
			} else if got := f.settingsOf(scanID()); !same(got, want) {
				t.Errorf("with %s a %s has %+v, and a scan %+v", path, way, got, want)
			}
		}
		rescan := f.user.Do("POST /scans/"+f.scanID+"/rescan", change)
		expect("rescan", rescan, func() string { return harness.Data[wire.Scan](rescan).ID })

		id := f.create(daily, `"rescan": true`).ID
		updated := f.user.Do("PATCH "+schedules+"/"+id, `{"configuration": `+change+`}`)
		f.Clock.Advance(24 * time.Hour)
		f.pass(2, time.Minute)
		expect("schedule", updated, func() string { return f.get(id).LastRun.ScanID })
		f.user.Do("DELETE "+schedules+"/"+id, nil).Is(200)

		replay, err := f.Operator.Scans.AuthoriseReplay(t.Context(), account.Operator(f.user.AccountID), request)
		replay.Spec.ID = ""
		if refused := err != nil && strings.HasPrefix(err.Error(), field); refused != slices.Contains(refusedBy["replay"], field) ||
			!refused && !same(replay.Spec, want.Spec) {
			t.Errorf("with %s a replay has %+v and the error %v", path, replay.Spec, err)
		}
	}
}

func TestOverridesAboveACeilingAreRefused(t *testing.T) {
	f := start(t)
	id := f.create(daily, `"rescan": true`).ID
	f.user.Do("POST /targets", `{"host": "`+strings.TrimPrefix(f.site.URL, "http://")+`", "environment": "production"}`).Is(201)
	for field, change := range map[string]string{
		"writes": `{"writes": "all"}`, "allow_writes": `{"add_allow_writes": ["POST /a"]}`,
		"limits.requests_per_second": `{"limits": {"requests_per_second": 500}}`,
	} {
		f.user.Do("POST /scans/"+f.scanID+"/rescan", change).Refused(400, problem.Validation, field, "ceiling")
		f.user.Do("PATCH "+schedules+"/"+id, `{"configuration": `+change+`}`).Refused(400, problem.Validation, "configuration."+field, "ceiling")
	}
}
