package webhook_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func TestBadRegistrationsAreRefusedByField(t *testing.T) {
	f := start(t)
	f.World.SetHost("inside.test", "10.0.0.7")
	id, good := f.cancelled(), f.site.URL
	for words, request := range map[string]scan.WebhookRequest{
		"url is required":                {},
		"url must be an http or https":   {URL: "example.test/hook"},
		"url the host is missing":        {URL: "https:///hook"},
		"url the port must be":           {URL: "https://example.test:99999"},
		"url is longer":                  {URL: good + strings.Repeat("/a", 1024)},
		"url has ***":                    {URL: good + "/***"},
		"--allow-egress inside.test:443": {URL: "https://inside.test/hook"},
		"own port":                       {URL: f.URL},
		`unknown event "finding.medium"`: {URL: good, Events: []string{"scan.failed", "finding.medium"}},
		"secret begins or ends":          {URL: good, Secret: "pasted\n"},
	} {
		f.user.Do("POST /scans/"+id+"/webhooks", request).Refused(400, problem.Validation, strings.Fields(words)...)
		f.user.Do("POST /scans", scan.Request{Target: good, Webhooks: []scan.WebhookRequest{{URL: good}, request}}).Refused(400,
			problem.Validation, "webhooks[1].")
	}
	full := slices.Repeat([]scan.WebhookRequest{{URL: good}}, scan.MaxWebhooks+1)
	f.user.Do("POST /scans", scan.Request{Target: good, Webhooks: full}).Refused(400, problem.Validation, "more than 10")
	f.user.Do("POST /scans/"+f.cancelled(full[1:]...)+"/webhooks", full[0]).Refused(400, problem.InvalidState, "limit")
	f.user.Get("/webhooks/deliveries?status=lost").Refused(400, problem.Validation, "status")
}

func TestANameThatResolvesLaterIsGuardedAtConnection(t *testing.T) {
	f := start(t)
	hook := f.user.AddWebhook(f.cancelled(), "https://later.test/hook")
	f.runJobs()
	f.World.SetHost("later.test", "10.0.0.7")
	f.Clock.Advance(time.Minute)
	f.runJobs()
	attempts := f.user.Deliveries("")[0].Attempts
	if len(hook.Warnings) != 1 || !strings.Contains(attempts[0].Error, "does not resolve") ||
		!strings.Contains(attempts[1].Error, "--allow-egress later.test:443") {
		t.Errorf("the warnings are %q, and the attempts %+v", hook.Warnings, attempts)
	}
	if slices.Contains(f.World.Dialed(), "10.0.0.7:443") {
		t.Error("the private address was dialled")
	}
}

func TestRepliesMaskWhatLooksLikeACredential(t *testing.T) {
	f := start(t)
	id := f.cancelled()
	for given, want := range map[string]string{
		"HTTPS://Example.test:8443/hooks/scan-completed-v2?team=web&n=1": "HTTPS://Example.test:8443/hooks/scan-completed-v2?team=web&n=1",
		"https://hooks.slack.com/services/T01/B02/abc":                   "https://hooks.slack.com/services/***/***/***",
		"https://ana:pw@example.test/in?api_key=1&team=web":              "https://***@example.test/in?api_key=***&team=web",
		"https://example.test/3f2b8c1e-9d4a-4c6b-8e2f-1a7b5c9d0e3f/in":   "https://example.test/***/in",
		"https://example.test/hooks/xqzjkwpfmrtbyhgdnvcs":                "https://example.test/hooks/***",
	} {
		if got := f.user.AddWebhook(id, given).URL; got != want {
			t.Errorf("%s is shown as %s", given, got)
		}
	}
}

func TestNoSecretIsStoredLoggedOrShown(t *testing.T) {
	f := start(t)
	const secret, token = "the-signing-secret", "T0kenInThePath12345"
	// This receiver's answer is no HTTP, so that the client's error quotes it.
	echo := harness.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = conn.Write([]byte(r.RequestURI + "\r\n\r\n"))
			_ = conn.Close()
		}
	})
	request := scan.WebhookRequest{URL: echo.URL + "/" + token, Secret: secret}
	id := f.cancelled(request)
	once := func() wire.Webhook {
		return harness.Data[wire.Webhook](f.user.Do("POST /scans/"+id+"/webhooks", scan.WebhookRequest{URL: request.URL},
			"Idempotency-Key", "one"))
	}
	generated, repeated := once(), once()
	if f.runJobs(); len(echo.Posted()) != 2 || generated.Secret == "" || repeated.Secret != "" || repeated.ID != generated.ID {
		t.Fatalf("%d requests arrived for %+v, then %+v", len(echo.Posted()), generated, repeated)
	}

	texts := map[string][]byte{
		"log":     porttest.Must(os.ReadFile(f.log)),
		"refusal": f.user.Do("POST /scans/"+id+"/webhooks", scan.WebhookRequest{URL: request.URL + "%zz"}).Is(400).Body,
	}
	for _, path := range []string{"/scans/" + id, "/scans/" + id + "/webhooks", "/webhooks/deliveries", "/audit"} {
		texts[path] = f.user.Get(path).Is(200).Body
	}
	porttest.OK(t, filepath.WalkDir(f.Dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			texts[path], err = os.ReadFile(path)
		}
		return err
	}))
	for where, text := range texts {
		for _, hidden := range []string{secret, token, generated.Secret} {
			if bytes.Contains(text, []byte(hidden)) {
				t.Errorf("%s holds %s", where, hidden)
			}
		}
	}
}

func TestARepeatInheritsWhileItsSourceExists(t *testing.T) {
	f := start(t)
	id, caller := f.cancelled(), account.Operator(f.user.AccountID)
	configuration := porttest.Must(f.Operator.Scans.ConfigurationOf(t.Context(), caller, id))
	inherited := func() int {
		repeat := porttest.Must(f.Operator.Scans.Repeat(t.Context(), caller, id, configuration))
		return f.user.Get("/scans/" + repeat.ID + "/webhooks").Pagination.Total
	}
	f.user.AddWebhook(id, f.site.URL)
	before := inherited()
	f.user.Do("DELETE /scans/"+id, nil).Is(200)
	if after := inherited(); before != 1 || after != 0 {
		t.Errorf("repeats inherited %d and then %d webhooks", before, after)
	}
}

func TestAnotherAccountSeesNothing(t *testing.T) {
	f := start(t)
	id := f.cancelled()
	hook := "/scans/" + id + "/webhooks/" + f.user.AddWebhook(id, f.site.URL).ID
	f.runJobs()
	stranger, delivery := f.NewUser(), "/webhooks/deliveries/"+f.user.Deliveries("")[0].ID
	for _, request := range []string{"GET " + hook, "DELETE " + hook, "POST /scans/" + id + "/webhooks",
		"GET " + delivery, "POST " + delivery + "/resend", "GET /webhooks/deliveries?scan_id=" + id} {
		stranger.Do(request, nil).Refused(404, problem.NotFound)
	}
	if list := stranger.Deliveries(""); len(list) > 0 {
		t.Errorf("a stranger sees %+v", list)
	}
}
