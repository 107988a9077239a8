package gate

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

const marker = "assay0a1b2c"

// request reads "METHOD /path | body | label | markup", in which ~ is the marker.
func request(text string) endpoint.Request {
	parts := strings.Split(strings.ReplaceAll(text, "~", marker)+" |  |  | ", " | ")
	method, path, _ := strings.Cut(parts[0], " ")
	has := func(word string) bool { return strings.Contains(parts[3], word) }
	return endpoint.Request{Method: method, URL: "http://shop.invalid" + path, Body: []byte(parts[1]),
		Label: parts[2], Control: endpoint.Control{
			Form: parts[3] != "", Fillable: parts[3] != "" && !has("button"), Prefilled: has("prefilled"), Search: has("search"), Rows: has("rows"),
		}}
}

func TestEffects(t *testing.T) {
	for want, requests := range map[outcome.Effect][]string{
		outcome.Read: {
			"GET /", "HEAD /a", "OPTIONS /a", "GET /contact?lang=en |  | Contact us", "GET /settings?tab=2", "GET /checkout", "GET /orders?id=1",
			"GET /search?q=delete+my+account", "GET /search?q=delete", "GET /find?id=1&Submit=Submit |  | Submit | form", "GET /deleted-items",
			"GET /blog/how-to-remove-stains-from-a-shirt |  | How to remove stains from a shirt", "GET /list |  | Clear filters",
			"GET /enter?username=a&password=b&Login=Login |  | Login", "GET /?page=../../etc/hosts", "GET /files/..%2f..%2fetc%2fhosts",
			"GET /a?q=%3Cscript%3E'+OR+1=1", "GET /graphql?query={books{title}}", "GET /blog/outdoors |  | Blog outline",
			"GET /changelog?name=a", "GET /user?id=1&name=a", "GET /mail/trash |  | Trash", "GET /mail?page=trash", "GET /archive?year=2020",
			"GET /catalog-offers", "GET /search?query=mutation+testing", "GET /img/delete.png", "GET /js/toggle.js?v=3f9a1c0b7d",
			"GET /doc?id=5f3a9c0e1b2d5f3a9c0e1b2d", "GET /list?cursor=9fK2mQ7xLp01Zr", "GET /p?x=aGVsbG8gd29ybGQ", "GET /p?x=quarterly-report-2024",
			"GET /p?x=2024-01-31T10:00:00Z", "GET /p?x=shoppingCartItems", "GET /haku?sana=~ |  | Hae | form",
			"GET /basket |  | View basket | button",
		},
		outcome.Open: {
			"GET /posts/new", "GET /posts/7/edit |  | Edit", "GET /edit.php?id=7", "GET /wiki?id=start&do=edit", "GET /post-new.php?post_type=page",
			"GET /shop/customer/add/", "GET /seite/7 |  | Bearbeiten",
		},
		outcome.Query: {
			"POST /search | q=delete", "POST /orders/search | q=1", "POST /lookup | id=1&name=a", "POST /x | a=~ | Search orders | form",
			"POST /x | a=~ | Kunden suchen | form", "POST /suche | begriff=alt | Los | prefilled", "POST /x | a=~ | 検索 | form",
			"POST /x | a=~ | بحث | form",
			"POST /suche | q=~ | Anzeigen | form", "POST /x | a=~ | Найти | form",
			"POST /x | a=~ | Hae | search", "POST /x | q=~ |  | form", "POST /x | a=b | Preview | prefilled",
			"GET /x?a=~&csrf=12345678 |  | Search | form", "POST /login | email=a&password=b | Sign in | form",
			"POST /konto/anmelden | name=a&passwort=b",
			`POST /graphql | {"query": "query Q($a: ID) { deletedUsers(a: $a) { id } }", "variables": {"a": "mutation { x }"}}`,
		},
		outcome.Create: {
			"POST /comments | name=~&email=~@a.invalid&message=~ | Send | form",
			"POST /book | txtName=~&btnSign=Sign+Guestbook | Sign Guestbook | form",
			"POST /wp/x.php | comment=~&post_id=7 | Kommentar abschicken | form", "POST /x | a=~ | 发表评论 | form", "POST /x | a=~ | コメントを投稿 | form",
			"POST /x | a=~ | Ajouter un commentaire | form", "POST /x | id=7&a=~ | Add note | form", "POST /posts/7 | comment=~ | Submit | form",
			"POST /notes | title=~ | Save | form",
			"POST /blog/hello | comment=~ | Submit | form", "POST /article?id=1 | comment=~ | Submit | form",
			"POST /comments | id=1&a=~ | Submit | form",
			"POST /guestbook | a=~ | Sign | form", "POST /guestbook | a=~ | Leave a message | form",
			"POST /gaestebuch | a=~ | Nachricht senden | form", "POST /x | a=~ | Bewertung abgeben | form",
			"POST /x | a=~&submit=Publicar+comentario | Publicar comentario | form",
			"POST /comments | a=~ | Submit your comment for moderation | form",
			"POST /notes/new | title=~ | Create | form", "POST / | todo=~ | Add | form",
			`POST /api/posts/7/comments | {"text": "~"}`,
			`POST /graphql | {"query": "mutation { addNote(text: $t) { id } }", "variables": {"t": "~"}}`,
		},
		outcome.Change: {
			// A word warns.
			"GET /post.php?post=7&action=trash", "GET /c.php?action=trashcomment", "GET /db?action=drop", "GET /mail/5/trash", "GET /f?rm=3",
			"GET /a |  | Move to Trash", "GET /a/1/delete", "GET /a/%2564elete/1", "GET /deleteUser?id=1",
			"GET /deleteuser.php", "GET /a?x=remove&id=1",
			"GET /a/7 |  | Удалить", "GET /a/7 |  | 削除する", "GET /a/7 |  | ＤＥＬＥＴＥ", "GET /a/7 |  | Diesen Beitrag jetzt endgültig löschen",
			"GET /schluessel-zuruecksetzen", "GET /cache/flush", "GET /keys/rotate", "GET /x?card_number=1", "GET /x/1 |  | Jetzt kaufen",
			"GET /vote?id=1", "GET /a?action=save&x=1", "GET /update?id=1&a=2", "GET /edit?id=1&name=a", "GET /cart/add/5",
			"GET /wiki?id=a&do=revert",
			"GET /x?email=a&subject=b", "GET /security.php?filter=on", "GET /posts/7/delete.js", "GET /files?mode=grid",
			"POST /comments | text=~&publish=1 | Add comment | form",
			// The structure does.
			"GET /a |  | " + endpoint.Confirmed + " with several more words", "DELETE /a/1", "PUT /a/1", "PATCH /a/1",
			"POST /notes | _method=DELETE&a=~",
			"GET /a/1?_method=put", "GET /c?c=7&_wpnonce=0123456789", "GET /c?n=7&zz=9fK2mQ7xLp01Zr",
			"GET /c?ключ=3f9a1c0b7d", "GET /x |  | Zorch | button",
			"POST /notes | a=1 | Add note | button", "POST /notes | title=old&text=~ | Add note | prefilled",
			"POST /notes | id=7&text=~ | Save | form",
			"POST /notes/7 | text=~ | Save note | form", `POST /api/notes | {"id": 7, "text": "~"}`, "POST /comments/7/edit | text=~ | Post | form",
			"POST /x | q=~&bulk=zorch&ids=4 | Go | rows", "POST /x | a=~ | Search/Zorch | form", "POST /x | sql=~ | Query | form",
			"GET /x?id=3 |  | Go live | button",
			"GET /x?nick=Anna |  | Zapisz | prefilled", "GET /a/3/9f86d081884c7d659a2feaa0c55ad015",
			"GET /a?id=3&code=9f86d081884c7d659a2feaa0c55ad015",
			"POST /claims/5/review | decision=a&comment=~ | Submit review | form", "POST /zorch | claim_id=5&comment=~ | Submit | form",
			"POST /comments/7 | a=1 | Publish comment | button", "POST /posts | title=~ | Publish | form",
			// Nothing shows it to be harmless.
			`POST /api/stock | {"isbn": "1"}`, "POST /item | id=1&Submit=Submit | Submit | form", "POST /x | a=~ | Zorch | form",
			"POST /x | a=~ | ✕ | form",
			"POST /x | a=~ | Zorch comment | form", "POST /comments | comment_id=7&a=~ | Zorch comment | form",
			"POST /x | a=~ | Add to blocklist | form", "POST /x | a=~ | Search and zorch | form",
			"POST /x | a=~ | Zorch search | form", "POST /search | a=~ | Save search | form", "POST /orders/5/zorch | comment=~ | Submit | form",
			"POST /contact | email=~@a.invalid&message=~ | Send | form", "POST /signup | user=~&password=~ | Submit | form",
			`POST /api/notes | {"text": "hi"}`,
			`POST /graphql | {"query": "mutation { zorch(t: \"~\") { id } }"}`,
			`POST /graphql | [{"query": "{ a }"}, {"query": "mutation { addNote(t: \"~\") zorch }"}]`,
			`POST /graphql | {"extensions": {"persistedQuery": {"sha256Hash": "a"}}}`, "GET /graphql?query=mutation{zorch}",
		},
	} {
		for _, text := range requests {
			if got := Judge(request(text)); got.Effect != want || got.Evidence == "" {
				t.Errorf("%s is %s, because %s; want %s", text, got.Effect, got.Evidence, want)
			}
		}
	}
}

func TestAScriptedControlIsJudgedByAllItsWords(t *testing.T) {
	for label, want := range map[string]outcome.Effect{
		"toggleMenu": outcome.Read, "Save": outcome.Read, "togglePublish": outcome.Change, "fa-trash": outcome.Change,
		"Yes, I would really like to delete these files now": outcome.Change, "This cannot be undone": outcome.Change,
	} {
		if got := Judge(endpoint.Request{Method: http.MethodGet, URL: "http://shop.invalid/a/7", Label: label,
			Control: endpoint.Control{Scripted: true}}); got.Effect != want {
			t.Errorf("%q is %s, because %s", label, got.Effect, got.Evidence)
		}
	}
}

func memberGate(t *testing.T, change func(*spec.Scan)) *Gate {
	t.Helper()
	cfg := config("http://shop.invalid")
	cfg.Authentication = &spec.Authentication{Type: spec.AuthCookie, Value: "sid=abcdefgh"}
	change(&cfg)
	return newGate(t, cfg)
}

// leastPolicy gives the strictest policy that lets req through, or "never".
func leastPolicy(t *testing.T, req endpoint.Request) spec.Writes {
	t.Helper()
	for _, writes := range spec.WritePolicies {
		if memberGate(t, func(cfg *spec.Scan) { cfg.Writes = writes }).Refusal(req) == nil {
			return writes
		}
	}
	return "never"
}

func TestThePolicyFollowsTheEffect(t *testing.T) {
	for want, requests := range map[spec.Writes][]string{
		spec.WritesNone:    {"GET /a?id=1"},
		spec.WritesCareful: {"GET /posts/new", "POST /search | q=a", "POST /notes | text=~ | Add | form"},
		spec.WritesAll:     {"POST /x | a=~", "GET /a/1/delete", "POST /account/forgot | email=a"},
		"never": {
			"GET /logout", "GET /user/sign-out.php", "POST /logOff", "GET /%4cogout", "GET /?action=logout", "GET /?logout", "GET /x |  | Log out",
			"GET /form?password_new=a&password_conf=a&Change=Change", `POST /x | {"user": {"newPassword": "a"}}`, "GET /x |  | 退出",
			"POST /x | password=a | Change", "POST /profile | email=a", `PATCH /api/users/2 | {"name": "a", "password": "b"}`,
			"GET /?page=logout.php", "DELETE /session", "GET /x |  | Sign out of your account now", "POST /x | neues_passwort=a",
		},
	} {
		for _, text := range requests {
			if got := leastPolicy(t, request(text)); got != want {
				t.Errorf("%s needs %s, want %s", text, got, want)
			}
		}
	}
}

func TestTheWritePolicyReadsHeadersMultipartAndOriginals(t *testing.T) {
	override := request("GET /a/1")
	override.Header = http.Header{"X-Http-Method-Override": {"delete"}}
	upload := request(
		"POST /notes | --B\r\nContent-Disposition: form-data; name=\"a\"; filename=\"a.txt\"\r\n\r\n~\r\n--B-- | Add note | form")
	upload.Header = http.Header{"Content-Type": {"multipart/form-data; boundary=B"}}
	disguised, unmarked := request("GET /a?action=assay1&id=1"), request("POST /notes | text=1 | Add | form")
	disguised.Original, unmarked.Original = new(request("GET /a?action=delete&id=1")), new(request("POST /notes | text=~ | Add | form"))
	for _, req := range []endpoint.Request{override, upload, disguised, unmarked} {
		if got := leastPolicy(t, req); got != spec.WritesAll {
			t.Errorf("%+v needs only %s", req, got)
		}
	}
}

func TestTheOfferedAllowanceLiftsItsRouteAndNoOther(t *testing.T) {
	others := []string{"POST /orders/7/ship/all", "DELETE /orders/7/ship", "POST /orders", "GET /c.php?action=spam&c=1", "POST /other"}
	for text, want := range map[string]string{
		"POST /orders/7/ship":                            "POST /orders/{id}/ship",
		"GET /c.php?c=7&action=approve&nonce=0123456789": "GET /c.php?action=approve",
		"GET /?n=1&delete=4":                             "GET /?delete",
		"POST /":                                         "POST /",
		"POST /%E5%89%8A%E9%99%A4/a%20b|c":               "POST /%E5%89%8A%E9%99%A4/a%20b%7Cc",
	} {
		refusal := memberGate(t, func(*spec.Scan) {}).Refusal(request(text))
		if refusal == nil || refusal.AllowWrite != want {
			t.Fatalf("%s: %+v, want the offer %s", text, refusal, want)
		}
		g := memberGate(t, func(cfg *spec.Scan) { cfg.Writes, cfg.AllowWrites = spec.WritesNone, []string{want} })
		if refusal := g.Refusal(request(text)); refusal != nil {
			t.Errorf("%s does not lift %s: %v", want, text, refusal)
		}
		for _, other := range others {
			if g.Refusal(request(other)) == nil {
				t.Errorf("%s lifts %s", want, other)
			}
		}
	}
	g := memberGate(t, func(cfg *spec.Scan) { cfg.AllowWrites = []string{"* /*"} })
	if refusal := g.Refusal(request("GET /logout")); refusal == nil || refusal.AllowWrite != "" {
		t.Errorf("logging out: %+v", refusal)
	}
}

func TestOnlyTheScansOwnRecordIsChanged(t *testing.T) {
	g := memberGate(t, func(*spec.Scan) {})
	g.NoteOwn("http://shop.invalid/notes/17")
	for text, sent := range map[string]bool{
		`PUT /notes/17 | {"text": "~"}`: true, "DELETE /notes/17": true, "POST /notes/17/edit | text=~ | Save changes | prefilled": true,
		"GET /notes/17/delete":         true,
		`PUT /notes/1 | {"text": "~"}`: false, "DELETE /notes/170": false, "DELETE /notes": false,
		"POST /notes/17/publish": false, "POST /notes/17/zorch | a=~": false,
		`PUT /notes/17 | {"id": 1, "text": "~"}`: false, `PUT /notes/17 | {"text": "a"}`: false,
		"DELETE /notes/17/../1": false, "POST /notes/17 | a=~ | Zorch | form": false,
	} {
		if refusal := g.Refusal(request(text)); (refusal == nil) != sent {
			t.Errorf("%s: %v", text, refusal)
		}
	}
	if g.ForgetOwn("http://shop.invalid/notes/17/delete"); g.Refusal(request("DELETE /notes/17")) == nil {
		t.Error("the id of a deleted record is still the scan's own")
	}
}

func TestAListThatGrowsByTheScansRecordsIsNoEditor(t *testing.T) {
	var latest atomic.Int64
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			latest.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<form method=post action=/notes/%d/delete></form>`, latest.Load())
	})
	g := newGate(t, config(target))
	note := request("POST /notes | text=~ | Add | form")
	note.URL = target + "/notes"
	for range 4 {
		for _, req := range []endpoint.Request{note, {URL: target, Probe: true}} {
			if _, err := g.Send(t.Context(), req); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAFormsClockIsNoNewRecord(t *testing.T) {
	var second atomic.Int64
	target := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		now := time.Unix(second.Add(1), 0).UTC()
		w.Header().Set("Date", now.Format(http.TimeFormat))
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<form method=post><input type=hidden name=s value=%s></form>`, now.Format("05"))
	})
	g := newGate(t, config(target))
	if get(t, g, target+"/edit"); len(g.Activity().Editors) > 0 || second.Load() != 2 {
		t.Errorf("after %d openings the editors are %+v", second.Load(), g.Activity().Editors)
	}
}
