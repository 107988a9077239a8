package scanner

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

func addressesOf(s *Scan, checkID string) (addresses []string) {
	for _, f := range s.Findings() {
		if f.Check == checkID {
			addresses = append(addresses, strings.TrimPrefix(f.URL, f.Origin))
		}
	}
	slices.Sort(addresses)
	return addresses
}

// journal has an archive for each author, and a console that no public page links.
func journal(publicLinks, memberLinks string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch author, isArchive := strings.CutPrefix(r.URL.Path, "/author/"); {
		case r.URL.Path == "/" && r.Header.Get("Cookie") != "":
			writePage(w, "<h1>Your journal</h1>"+publicLinks+memberLinks)
		case r.URL.Path == "/":
			writePage(w, "<h1>Journal</h1>"+publicLinks)
		case isArchive && (author == "admin/" || author == "edith/"):
			name := strings.TrimSuffix(author, "/")
			writePage(w, "<title>"+name+" - Journal</title><button>Menu</button><p>Stories by "+name+"</p>")
		case r.URL.Path == "/admin":
			writePage(w, `<h1>Admin console</h1><table><tr><td>Queue</td></tr></table><a href="/admin/mail">Mail</a>`)
		case r.URL.Path == "/admin/mail":
			writePage(w, `<h1>Mail administration</h1><table><tr><td>Outbox</td></tr></table>`)
		default:
			http.NotFound(w, r)
		}
	}
}

func TestAPublicPageNamedAdminIsNoProtectedArea(t *testing.T) {
	const admin, edith = `<a href="/author/admin/">admin</a>`, `<a href="/author/edith/">edith</a>`
	bob := []spec.Identity{{Name: "bob", Role: spec.RoleUser, Authentication: cookieOf("bob")}}
	for name, c := range map[string]struct {
		site       http.HandlerFunc
		login      *spec.Authentication
		identities []spec.Identity
	}{
		"linked":                    {journal(admin, ""), nil, nil},
		"and the console too":       {journal(admin+`<a href="/admin">Staff</a>`, ""), nil, nil},
		"linked, with one user":     {journal(admin, ""), new(cookieOf("ann")), nil},
		"linked, with users":        {journal(admin, ""), new(cookieOf("ann")), bob},
		"one of a family, unlinked": {journal(edith, admin), new(cookieOf("ann")), bob},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg := standard(serve(t, c.site))
			cfg.Authentication, cfg.Identities = c.login, c.identities
			if got := addressesOf(scan(t, cfg), "forced-browsing"); !slices.Equal(got, []string{"/admin", "/admin/mail"}) {
				t.Errorf("found %q", got)
			}
		})
	}
}

// intranet serves every member every screen, but links some for the administrator alone.
func intranet(w http.ResponseWriter, r *http.Request) {
	cookie := r.Header.Get("Cookie")
	if !strings.Contains(cookie, "-of-") {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	switch screen := r.FormValue(map[string]string{"/app": "section", "/desk": "z"}[r.URL.Path]); {
	case r.URL.Path == "/":
		writePage(w, `<h1>Home</h1><a href="/shop?cat=2">Shop</a><a href="/app?section=orders">Orders</a>`+
			`<a href="/desk?z=orders">Orders</a><a href="/posts?by=edith">Posts</a>`)
		if strings.Contains(cookie, "boss") {
			writePage(w, `<a href="/shop?cat=2&sort=name">By name</a><a href="/app?section=admin">More</a><a href="/desk?z=admin">More</a>`+
				`<a href="/posts?by=admin">Posts</a><a href="/shop?cat=2&view=grid">Grid</a>`)
		}
	case r.URL.Path == "/shop":
		writePage(w, "<h1>Shop</h1><ul><li>Ferns</li><li>Moss</li></ul>")
	case r.URL.Path == "/posts" && r.FormValue("by") == "admin":
		writePage(w, "<h1>Posts by admin</h1><p>Closed on Monday</p>")
	case r.URL.Path == "/posts":
		writePage(w, "<h1>Posts by Edith</h1><p>Cake on Friday</p>")
	case r.URL.Path != "/app" && r.URL.Path != "/desk":
		http.NotFound(w, r)
	case screen == "admin":
		writePage(w, "<h1>All accounts</h1><table><tr><td>Three people work here</td></tr></table>")
	default:
		writePage(w, "<h1>Orders</h1><p>A lamp</p>")
	}
}

func TestAnAdministratorsFunctionIsAScreenAndNoCombinationOfParameters(t *testing.T) {
	t.Parallel()
	cfg := config(serve(t, intranet))
	cfg.Authentication = new(cookieOf("ann"))
	cfg.Identities = []spec.Identity{{Name: "boss", Role: spec.RoleAdmin, Authentication: cookieOf("boss")}}
	if got := addressesOf(scan(t, cfg), "function-level-access"); !slices.Equal(got, []string{"/app?section=admin", "/desk?z=admin"}) {
		t.Errorf("found %q", got)
	}
}
