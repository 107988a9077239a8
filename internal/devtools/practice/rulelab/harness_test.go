package rulelab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/practice/lab"
)

// client uses one twin as its users would.
type client struct {
	t    *testing.T
	site http.Handler
	// duringTransfer stands in for the bank's delay.
	duringTransfer func()
}

func newClient(t *testing.T, flawed bool) *client {
	c := &client{t: t, duringTransfer: func() {}}
	c.site = newOffice(lab.Options{Flawed: flawed}, func() { c.duringTransfer() })
	return c
}

func (c *client) send(name, method, path, body string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, "/api/v1"+path, strings.NewReader(body)), httptest.NewRecorder()
	if i := slices.IndexFunc(users, func(u user) bool { return u.Name == name }); i >= 0 {
		r.Header.Set("Authorization", "Bearer "+users[i].token)
	}
	c.site.ServeHTTP(w, r)
	return w
}

// must sends a lawful request. What it gives for a claim has only the id.
func (c *client) must(name, method, path, body string) (p proposal) {
	c.t.Helper()
	w := c.send(name, method, path, body)
	if err := json.Unmarshal(w.Body.Bytes(), &p); err != nil || w.Code >= 300 {
		c.t.Fatalf("%s %s as %s: %d %s", method, path, name, w.Code, w.Body)
	}
	return p
}

func (c *client) draft(name string, amount int) (path string) {
	p := c.must(name, "POST", "/proposals", fmt.Sprintf(`{"title":"Survey","scheme":"seed","amount":%d}`, amount))
	return fmt.Sprint("/proposals/", p.ID)
}

func (c *client) submitted(name string, amount int) (path string) {
	path = c.draft(name, amount)
	c.must(name, "POST", path+"/submission", "")
	return path
}

// awarded gives a grant of 4,000 to ines.
func (c *client) awarded() (path string) {
	path = c.submitted("ines", 4000)
	c.must("mei", "POST", path+"/endorsement", `{"score":7}`)
	c.must("greta", "POST", path+"/award", "")
	return path
}

func (c *client) claim(path string, amount int) string {
	return fmt.Sprint("/claims/", c.must("ines", "POST", path+"/claims", fmt.Sprintf(`{"purpose":"Fares","amount":%d}`, amount)).ID)
}

func (c *client) read(path string) proposal { return c.must("ines", "GET", path, "") }

func onBothTwins(t *testing.T, test func(t *testing.T, c *client, flawed bool)) {
	for name, flawed := range map[string]bool{"flawed": true, "sound": false} {
		t.Run(name, func(t *testing.T) { test(t, newClient(t, flawed), flawed) })
	}
}
