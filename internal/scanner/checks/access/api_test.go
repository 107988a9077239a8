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
)

// inBothStyles runs a test with bare replies and proper statuses, and with envelopes that hold the errors.
func inBothStyles(t *testing.T, test func(t *testing.T, wraps bool)) {
	t.Run("bare", func(t *testing.T) { test(t, false) })
	t.Run("wrapped", func(t *testing.T) { test(t, true) })
}

func TestAnotherUserActsOnTheScansRecords(t *testing.T) {
	inBothStyles(t, func(t *testing.T, wraps bool) {
		newBench(t, "idor").asAPI().verify(func(flawed bool) http.Handler {
			s := newAPI(t, flawed, wraps)
			s.collect(collection{path: "/notes", lax: when(flawed, "PUT DELETE")})
			s.collect(collection{path: "/books", lax: when(flawed, "PUT"), byTitle: true})
			s.collect(collection{path: "/comments", lax: "GET" + when(flawed, " PUT"), shared: true})
			s.collect(collection{path: "/articles", lax: "GET" + when(flawed, " DELETE"), shared: true})
			// A team's list, and a wiki whose pages only their authors delete.
			s.collect(collection{path: "/todos", lax: "GET PUT DELETE", shared: true})
			s.collect(collection{path: "/entries", lax: "GET PUT", shared: true})
			return s.mux
		}, "idor-write PUT /notes/{id}", "idor-write DELETE /notes/{id}", "idor-write PUT /books/{id}",
			"idor-write PUT /comments/{id}", "idor-write DELETE /articles/{id}")
	})
}

func TestAPostIsNotTakenForTheScansCommentOfTheSameID(t *testing.T) {
	b, s := newBench(t, "idor-write").asAPI(), newAPI(t, true, false)
	comments := []item{}
	s.private("POST /post-comments", func(c call) {
		comment := item{ID: len(comments) + 1, Owner: c.user.Username}
		c.decode(&comment)
		comments = append(comments, comment)
		c.reply(comment)
	}, "text")
	s.private("GET /posts/{id}", func(c call) {
		if id, err := strconv.Atoi(c.PathValue("id")); err != nil {
			c.refuse(http.StatusNotFound)
		} else {
			c.reply(map[string]any{"id": id, "comments": comments})
		}
	})
	s.private("GET /post-comments", func(c call) {
		c.reply(slices.DeleteFunc(slices.Clone(comments), func(it item) bool { return it.Owner != c.user.Username }))
	})
	s.private("DELETE /posts/{id}", func(c call) { t.Errorf("DELETE %s was sent for a post that was there before", c.URL) })
	b.serve(s.mux)
	if b.scan(); len(comments) == 0 {
		t.Error("no comment was created")
	}
}

func TestARecordThatIsListedToOneUserIsReadByAnother(t *testing.T) {
	inBothStyles(t, func(t *testing.T, wraps bool) {
		newBench(t, "idor").asAPI().verify(func(flawed bool) http.Handler {
			s := newAPI(t, flawed, wraps)
			// The scan creates bookmarks, and no vehicles.
			s.collect(collection{path: "/bookmarks", lax: when(flawed, "GET")})
			s.collect(collection{path: "/vehicles", lax: when(flawed, "GET")})
			s.collect(collection{path: "/playlists", lax: "GET"})
			s.private("GET /discover", fixed(`[{"id":1,"title":"first","text":"Of Ann in /playlists"}]`))
			return s.mux
		}, "idor GET /bookmarks/{id}", "idor GET /vehicles/{id}")
	})
}

func TestMassAssignmentOnTheScansRecords(t *testing.T) {
	inBothStyles(t, func(t *testing.T, wraps bool) {
		newBench(t, "mass-assignment").asAPI().verify(func(flawed bool) http.Handler {
			s := newAPI(t, flawed, wraps)
			s.collect(collection{path: "/notes", assigns: flawed})
			return s.mux
		}, "mass-assignment POST /notes /approved", "mass-assignment POST /notes /owner", "mass-assignment PUT /notes/{id} /approved")
	})
}

func withSignUp(s *apiSite) http.Handler {
	type credentials struct{ Username, Password, Role string }
	s.public("POST /register", func(c call) {
		var sent credentials
		c.decode(&sent)
		s.accounts = append(s.accounts, &account{sent.Username, cmp.Or(when(s.flawed, sent.Role), "user"), sent.Password})
		c.reply("Welcome")
	}, "username", "password")
	s.public("POST /login", func(c call) {
		var sent credentials
		c.decode(&sent)
		switch i := slices.IndexFunc(s.accounts, func(a *account) bool { return a.Username == sent.Username }); {
		case i >= 0 && s.accounts[i].password == sent.Password:
			c.reply(map[string]string{"token": tokenOf(sent.Username)})
		case i >= 0 && s.flawed:
			c.refuse(http.StatusForbidden)
		default:
			c.refuse(http.StatusUnauthorized)
		}
	}, "username", "password")
	return s.mux
}

func TestSignUpIsTestedOnlyWhenItIsAllowed(t *testing.T) {
	b := newBench(t, "mass-assignment", "account-enumeration").asAPI()
	s := newAPI(t, true, true)
	b.serve(withSignUp(s))
	if b.scan(); len(s.accounts) != 2 {
		t.Errorf("the default policy left %d accounts", len(s.accounts))
	}
	b.cfg.AllowWrites = []string{"POST /register"}
	b.verify(func(flawed bool) http.Handler { return withSignUp(newAPI(t, flawed, true)) },
		"mass-assignment POST /register /role", "account-enumeration GET *")
}

func TestRepliesThatGiveAwayAccounts(t *testing.T) {
	const hash, key, password = "$2b$10$N9qo8uLOickgx2ZMRZoMyeIjZAgcfl7p92ldGxad68LJZdL17lhWy", "9c1f7e02ab5d48e3b6a4", "Kellynch1817"
	findings := newBench(t, "excessive-data").asAPI().verify(func(flawed bool) http.Handler {
		s := newAPI(t, flawed, false)
		s.private("GET /profile", func(c call) {
			fixed(`{"username":"` + c.user.Username + `","api_key":"` + key + c.user.Username + `"` + when(flawed, `,"pw":"`+hash+`"`) + `}`)(c)
		})
		s.private("GET /users", fixed(`[{"email":"ann@a.test"`+when(flawed, `,"apiKey":"1`+key+`"`)+`},`+
			`{"email":"bob@a.test"`+when(flawed, `,"apiKey":"2`+key+`"`)+`}]`))
		s.private("GET /users/{id}", fixed(`{"id":1,"name":"Ann","ssn":"`+cmp.Or(when(flawed, "078-05-1120"), "***-**-1120")+`"}`))
		s.public("GET /debug", fixed(`{"users":[{"username":"ann"`+when(flawed, `,"password":"`+password+`"`)+`}]}`))
		// None of these is another user's secret.
		s.private("GET /vault", fixed(`[{"site":"a.test","username":"x","password":"one111"},`+
			`{"site":"b.test","username":"y","password":"two222"}]`))
		s.private("GET /logins", func(c call) {
			fixed(`[{"username":"x","password":"one` + c.user.Username + `"},{"username":"y","password":"two` + c.user.Username + `"}]`)(c)
		})
		s.private("GET /accounts", fixed(`[{"id":1,"name":"Rent","iban":"DE89370400440532013000"},`+
			`{"id":2,"name":"Tax","iban":"NL91ABNA0417164300"}]`))
		s.public("GET /shop", fixed(`{"email":"shop@a.test","iban":"DE89370400440532013000","api_key":"`+key+`0"}`))
		s.public("GET /posts", fixed(`[{"id":1,"password":"","text":"`+hash+`","author":{"username":"ann","avatar":"`+key+key+`"}}]`))
		s.public("GET /docs", fixed(`{"example":{"username":"ann","password":"hunter22"}}`))
		s.private("GET /commits", fixed(`{"items":[{"email":"ann@a.test","hash":"`+key+key+`"}],"next_token":"`+key+`"}`))
		return s.mux
	}, "excessive-data GET /profile", "excessive-data GET /users", "excessive-data GET /users/{id}", "excessive-data GET /debug")
	kept, _ := json.Marshal(findings)
	for _, secret := range []string{hash, key, password, "078-05"} {
		if strings.Contains(string(kept), secret) {
			t.Errorf("a finding keeps %q", secret)
		}
	}
}

func TestGuardsThatTheDescriptionOrALaterVersionHas(t *testing.T) {
	const report = `[{"id":1,"month":"May","revenue":1200},{"id":2,"month":"June","revenue":1900}]`
	inBothStyles(t, func(t *testing.T, wraps bool) {
		newBench(t, "missing-authentication", "old-api-version", "function-level-access").asAPI().verify(func(flawed bool) http.Handler {
			s := newAPI(t, flawed, wraps)
			// A proof keeps the first pages, and this one shows that a login works, whichever page the scan came to use for that.
			s.private("GET /about", fixed(report))
			s.describe("GET /reports", "")
			s.handle("GET /reports", !flawed, fixed(report))
			s.private("GET /v3/sales", fixed(report))
			s.handle("GET /v2/sales", true, fixed(report))
			s.handle("GET /v1/sales", !flawed, fixed(`{"sales":`+report+`}`))
			forbidden := func(c call) { c.refuse(http.StatusForbidden) }
			s.private("GET /admin/settings", forbidden)
			s.private("GET /admin/revenue", map[bool]func(call){true: fixed(report), false: forbidden}[flawed])
			// These are meant for all, and the last gives a stranger nothing of a user's.
			s.public("GET /catalogue", fixed(report))
			s.describe("GET /health", "")
			s.handle("GET /health", false, fixed(`{"database":"up","queue":"up"}`))
			s.describe("GET /session", "")
			s.handle("GET /session", false, func(c call) { c.reply(cmp.Or(c.user, &account{Username: "guest", Role: "none"})) })
			return s.mux
		}, "missing-authentication GET /reports", "old-api-version GET /v1/sales", "function-level-access GET /admin/revenue")
	})
}

func TestAHugePageIsAskedOnlyOfAShortList(t *testing.T) {
	newBench(t, "unbounded-page-size").asAPI().verify(func(flawed bool) http.Handler {
		s := newAPI(t, flawed, false)
		for path, length := range map[string]int{"/short": 3, "/long": 500} {
			s.describe("GET "+path, `"parameters":[{"name":"limit","in":"query","schema":{"type":"integer"}}],`)
			s.handle("GET "+path, true, func(c call) {
				limit, _ := strconv.Atoi(c.FormValue("limit"))
				if limit > 100 && length > 100 {
					t.Errorf("%s is a load", c.URL)
				}
				if !flawed {
					limit = min(limit, 200)
				}
				items, _ := json.Marshal(make([]item, max(0, min(limit, length))))
				fixed(fmt.Sprintf(`{"items":%s,"limit":%d}`, items, limit))(c)
			})
		}
		return s.mux
	}, "unbounded-page-size GET /short")
}
