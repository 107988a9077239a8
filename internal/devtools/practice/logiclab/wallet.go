package logiclab

import (
	_ "embed"
	"fmt"
	"net/http"

	"assay/internal/devtools/practice/lab"
)

const cardValue = 25

//go:embed wallet.html
var walletPage string

func tokenOf(user string) string { return "f3a9d7c2b8e6" + user }

func (s *shop) showWallet(w http.ResponseWriter, _ *http.Request, user string) {
	lab.Page(w, fmt.Sprintf(walletPage, s.balances[user], tokenOf(user)))
}

func hasToken(w http.ResponseWriter, r *http.Request, user string) bool {
	if r.PostFormValue("csrf_token") != tokenOf(user) {
		http.Error(w, "Invalid CSRF token.", http.StatusForbidden)
		return false
	}
	return true
}

func (s *shop) issueCard(w http.ResponseWriter, r *http.Request, user string) {
	if hasToken(w, r, user) {
		_, id := s.nextID()
		s.redeemed["GIFT-"+id] = false
		lab.Page(w, `<p>Your code: <code>GIFT-`+id+`</code></p><a href="/wallet">Wallet</a>`)
	}
}

// redeemCard answers alike whatever happens, so only the balance tells.
func (s *shop) redeemCard(w http.ResponseWriter, r *http.Request, user string) {
	if !hasToken(w, r, user) {
		return
	}
	code := r.PostFormValue("code")
	if redeemed, issued := s.redeemed[code]; issued && (!redeemed || s.Flawed) {
		s.redeemed[code] = true
		s.balances[user] += cardValue
	}
	http.Redirect(w, r, "/wallet", http.StatusSeeOther)
}
