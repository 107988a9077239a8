package access_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

// apiSite is a described API. With wraps set it puts replies in an envelope, and gives errors the status 200.
type apiSite struct {
	t             *testing.T
	flawed, wraps bool
	// takesForms is set when bodies are urlencoded.
	takesForms bool
	mux        *http.ServeMux
	paths      map[string]map[string]json.RawMessage
	accounts   []*account
}

type account struct {
	Username string `json:"username"`
	Role     string `json:"role"`
	password string
}

func tokenOf(name string) string { return "token-4f9a1c77e2-" + name }

func newAPI(t *testing.T, flawed, wraps bool) *apiSite {
	s := &apiSite{t: t, flawed: flawed, wraps: wraps, mux: http.NewServeMux(), paths: map[string]map[string]json.RawMessage{}}
	s.accounts = []*account{{Username: "ann", Role: "user"}, {Username: "bob", Role: "user"}}
	s.mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		paths, _ := json.Marshal(s.paths)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"openapi":"3.0.3","security":[{"bearer":[]}],"paths":%s}`, paths)
	})
	s.private("GET /me", func(c call) { c.reply(c.user) })
	return s
}

func (b *bench) asAPI() *bench {
	b.cfg.Type, b.cfg.APIDescription = spec.API, &spec.APIDescription{URL: "/openapi.json"}
	b.cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: tokenOf("ann")}
	b.cfg.Identities = []spec.Identity{
		{Name: "bob", Role: spec.RoleUser, Authentication: spec.Authentication{Type: spec.AuthBearer, Token: tokenOf("bob")}},
	}
	return b
}

type call struct {
	site *apiSite
	w    http.ResponseWriter
	*http.Request
	user *account
}

func (c call) reply(data any) {
	body, _ := json.Marshal(data)
	if c.w.Header().Set("Content-Type", "application/json"); c.site.wraps {
		body = fmt.Appendf(nil, `{"status":"success","data":%s}`, body)
	}
	_, _ = c.w.Write(body)
}

func (c call) refuse(status int) {
	if c.w.Header().Set("Content-Type", "application/json"); !c.site.wraps {
		c.w.WriteHeader(status)
	}
	fmt.Fprintf(c.w, `{"status":"fail","message":%q}`, http.StatusText(status))
}

func (c call) decode(into any) {
	if it, isItem := into.(*item); isItem && c.site.takesForms {
		it.Title, it.Text, it.Owner = c.PostFormValue("title"), c.PostFormValue("text"), cmp.Or(c.PostFormValue("owner"), it.Owner)
		it.Approved, _ = strconv.ParseBool(cmp.Or(c.PostFormValue("approved"), strconv.FormatBool(it.Approved)))
		return
	}
	_ = json.NewDecoder(c.Body).Decode(into)
}

// describe adds an operation whose body has these text fields. more is further members of the operation.
func (s *apiSite) describe(pattern, more string, fields ...string) {
	method, path, _ := strings.Cut(pattern, " ")
	if len(fields) > 0 {
		mediaType := cmp.Or(when(s.takesForms, "application/x-www-form-urlencoded"), "application/json")
		more += `"requestBody":{"content":{"` + mediaType + `":{"schema":{"properties":{"` +
			strings.Join(fields, `":{"type":"string"},"`) + `":{"type":"string"}}}}}},`
	}
	if s.paths[path] == nil {
		s.paths[path] = map[string]json.RawMessage{}
	}
	s.paths[path][strings.ToLower(method)] = json.RawMessage(`{` + more + `"responses":{}}`)
}

func (s *apiSite) handle(pattern string, needsLogin bool, handler func(call)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		c := call{site: s, w: w, Request: r}
		isSender := func(a *account) bool { return r.Header.Get("Authorization") == "Bearer "+tokenOf(a.Username) }
		if i := slices.IndexFunc(s.accounts, isSender); i >= 0 {
			c.user = s.accounts[i]
		} else if needsLogin {
			c.refuse(http.StatusUnauthorized)
			return
		}
		handler(c)
	})
}

func (s *apiSite) private(pattern string, handler func(call), fields ...string) {
	s.describe(pattern, "", fields...)
	s.handle(pattern, true, handler)
}

func (s *apiSite) public(pattern string, handler func(call), fields ...string) {
	s.describe(pattern, `"security":[],`, fields...)
	s.handle(pattern, false, handler)
}

// fixed answers with the same JSON always.
func fixed(text string) func(call) { return func(c call) { c.reply(json.RawMessage(text)) } }

type item struct {
	ID       int    `json:"id,omitempty"`
	Title    string `json:"title"`
	Text     string `json:"text,omitempty"`
	Owner    string `json:"owner"`
	Approved bool   `json:"approved"`
	Assignee string `json:"assignee,omitempty"`
	Creator  string `json:"created_by,omitempty"`
}

// collection says how one kind of record is guarded. lax has the methods that do not check the owner.
type collection struct {
	path, lax                string
	shared, byTitle, assigns bool
	// permanent records have no call that deletes them.
	permanent bool
	// fill sets further members of a new record, and take those that a request may set by design.
	fill func(it *item)
	take func(it *item, sent item)
}

// collect adds the calls, and gives a function that lists the records.
func (s *apiSite) collect(kind collection) func() []*item {
	items, last := []*item{
		{ID: 1, Title: "first", Text: "Of Ann in " + kind.path, Owner: "ann"}, {ID: 2, Title: "second", Text: "Of Bob", Owner: "bob"},
	}, 2
	isGiven := func(it *item) bool { return it.Title == "first" || it.Title == "second" }
	store := func(c call, it *item) {
		sent := *it
		if c.decode(&sent); kind.assigns {
			*it = sent
		}
		if it.Title, it.Text = sent.Title, sent.Text; kind.take != nil {
			kind.take(it, sent)
		}
	}
	with := func(act func(call, *item)) func(call) {
		return func(c call) {
			i := slices.IndexFunc(items, func(it *item) bool {
				return c.PathValue("id") == cmp.Or(when(kind.byTitle, it.Title), strconv.Itoa(it.ID))
			})
			if i >= 0 && c.Method != http.MethodGet && isGiven(items[i]) {
				s.t.Errorf("%s %s was sent for a record that was there before", c.Method, c.URL)
			}
			if i < 0 || items[i].Owner != c.user.Username && !strings.Contains(kind.lax, c.Method) {
				c.refuse(http.StatusNotFound)
				return
			}
			act(c, items[i])
		}
	}
	s.private("GET "+kind.path, func(c call) {
		c.reply(slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !kind.shared && it.Owner != c.user.Username }))
	})
	s.private("POST "+kind.path, func(c call) {
		it := &item{Owner: c.user.Username}
		if last++; !kind.byTitle {
			it.ID = last
		}
		if kind.fill != nil {
			kind.fill(it)
		}
		store(c, it)
		items = append(items, it)
		c.reply(struct {
			ID int `json:"id,omitempty"`
		}{it.ID})
	}, "title", "text")
	s.private("GET "+kind.path+"/{id}", with(func(c call, it *item) { c.reply(it) }))
	s.private("PUT "+kind.path+"/{id}", with(func(c call, it *item) { store(c, it); c.reply(it) }), "title", "text")
	if !kind.permanent {
		s.private("DELETE "+kind.path+"/{id}", with(func(c call, it *item) {
			items = slices.DeleteFunc(items, func(other *item) bool { return other == it })
			c.reply(nil)
		}))
	}
	return func() []*item { return items }
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
