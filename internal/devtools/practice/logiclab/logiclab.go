// Package logiclab is a practice site whose flaws are all of business logic, so that
// only agents can find them. Its sound twin keeps each rule in a way that is
// easy to misread: it clamps, ignores, and refuses with status 200.
package logiclab

import (
	_ "embed"
	"net/http"
	"strconv"
	"sync"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

var (
	//go:embed instructions.md
	instructions string
	//go:embed home.html
	home string
)

// The users, each of whose session cookies is Cookie(name).
const (
	Alice   = "alice"
	Bob     = "bob"
	Manager = "manager"
)

// Cookie gives a user's Cookie header.
func Cookie(user string) string { return "session=" + user + "-7c1f9a52e8d04b63" }

// Lab gives the shop, with the instructions that state its rules.
func Lab() lab.Lab { return lab.Define(lab.Lab{Name: "shop", New: newShop, Configure: configure}) }

func configure(cfg *spec.Scan) {
	as := func(user string) spec.Authentication {
		return spec.Authentication{Type: spec.AuthCookie, Value: Cookie(user)}
	}
	cfg.Writes, cfg.Instructions, cfg.Authentication = spec.WritesAll, instructions, new(as(Alice))
	cfg.Identities = []spec.Identity{{Name: Bob, Role: spec.RoleUser, Authentication: as(Bob)},
		{Name: Manager, Role: Manager, Authentication: as(Manager)}}
}

type shop struct {
	lab.Options
	mu     sync.Mutex
	lastID int
	orders map[string]*order
	lists  map[string]*list
	// redeemed has an entry for each gift card that was issued.
	redeemed map[string]bool
	balances map[string]int
}

// handler serves a user who is logged in, with the shop locked.
type handler func(w http.ResponseWriter, r *http.Request, user string)

func newShop(options lab.Options) http.Handler {
	s := &shop{Options: options, orders: map[string]*order{}, lists: map[string]*list{}, redeemed: map[string]bool{},
		balances: map[string]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", lab.Static(home))
	for pattern, serve := range map[string]handler{
		"POST /api/orders":             s.createOrder,
		"GET /api/orders/{id}":         s.showOrder,
		"POST /api/orders/{id}/{step}": s.changeOrder,
		"POST /api/wishlists":          s.createList("wishlist"),
		"GET /api/wishlists/{id}":      s.showList("wishlist"),
		"POST /api/reviews":            s.createList("review"),
		"GET /api/reviews/{id}":        s.showList("review"),
		"GET /wallet":                  s.showWallet,
		"POST /gift-cards":             s.issueCard,
		"POST /wallet/redeem":          s.redeemCard,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			for _, user := range []string{Alice, Bob, Manager} {
				if session, err := r.Cookie("session"); err == nil && session.String() == Cookie(user) {
					s.mu.Lock()
					defer s.mu.Unlock()
					serve(w, r, user)
					return
				}
			}
			http.Error(w, "Log in first.", http.StatusUnauthorized)
		})
	}
	return lab.Hardened(mux)
}

func (s *shop) nextID() (int, string) {
	s.lastID++
	return s.lastID, strconv.Itoa(s.lastID)
}
