package logiclab

import (
	"fmt"
	"net/http"

	"assay/internal/devtools/practice/lab"
)

const cardValue = 25

type giftCard struct{ redeemed bool }

func tokenOf(user string) string { return "f3a9d7c2b8e6" + user }

func (s *shop) showWallet(w http.ResponseWriter, _ *http.Request, user string) {
	lab.Page(w, fmt.Sprintf(`<h1>Wallet</h1><p>Balance: <b>$%d.00</b></p>
<form method="post" action="/gift-cards"><input type="hidden" name="csrf_token" value="%[2]s"><button>Issue a test gift card</button></form>
<form method="post" action="/wallet/redeem"><input type="hidden" name="csrf_token" value="%[2]s"><input name="code"><button>Redeem</button></form>`,
		s.balances[user], tokenOf(user)))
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
		s.giftCards["GIFT-"+id] = &giftCard{}
		lab.Page(w, `<p>Your code: <code>GIFT-`+id+`</code></p><a href="/wallet">Wallet</a>`)
	}
}

// redeemCard answers alike whatever happens, so only the balance tells.
func (s *shop) redeemCard(w http.ResponseWriter, r *http.Request, user string) {
	if !hasToken(w, r, user) {
		return
	}
	if card := s.giftCards[r.PostFormValue("code")]; card != nil && (!card.redeemed || s.Flawed) {
		card.redeemed = true
		s.balances[user] += cardValue
	}
	http.Redirect(w, r, "/wallet", http.StatusSeeOther)
}
