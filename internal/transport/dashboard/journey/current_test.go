//go:build !race

package journey

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestAFlawIsAssignedAndItsFormFollowsASlowRetest(t *testing.T) {
	local, site := harness.StartLocal(t, nil), harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	user, b := local.NewUser(), openTab(t, baseOf(local))
	var held sync.RWMutex
	proxy := httputil.NewSingleHostReverseProxy(porttest.Must(url.Parse(site.URL)))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held.RLock()
		defer held.RUnlock()
		proxy.ServeHTTP(w, r)
	}))
	defer front.Close()
	request := site.Scan("shop")
	request.Target, request.Checks.Include = front.URL, []string{"reflected-xss"}
	user.Scan(request)
	id := harness.Data[[]wire.Finding](user.Get("/findings/current"))[0].ID
	welcome(b, local, user)
	if open := b.text("#open"); open != "1" {
		t.Errorf("the overview counts %q", open)
	}
	b.press("Reflected", "Triage")
	b.enter("Assignee", "owner")
	b.press("Save", "assigned to owner@example.test")

	site.Set(harness.Leaks{})
	held.Lock()
	var asking sync.WaitGroup
	asking.Go(func() { user.Do("POST /findings/"+id+"/retest", nil) })
	harness.Eventually(t, "the retest is under way", func() bool { return user.Finding(id).RetestPending })
	b.open("/findings/" + id)
	b.enter("Notes", "Mended in 2.1")
	held.Unlock()
	asking.Wait()
	b.see("Open → Fixed")
	if form := porttest.Must(evaluate[string](b, `["status", "notes"].map(id => document.getElementById(id).value).join()`)); form !=
		"fixed,Mended in 2.1" {
		t.Errorf("the form has %q", form)
	}
	b.press("Save", "The triage is saved.")
	b.press("Overview", "No flaw is open.")
	if problems := b.consoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}
