package endpoint

import (
	"net/http"

	"assay/internal/scanner/page/formtoken"
)

// Request is sent as written: its path is neither cleaned nor re-encoded, and
// only bytes that cannot stand in a request line are escaped. It holds no
// credentials. A Cookie header is merged with the session's cookies.
type Request struct {
	Method string
	URL    string
	Header http.Header
	Body   []byte
	// Label is the text of the link or button, which the write policy reads.
	Label string
	// Control is what the page shows of that link or button.
	Control Control
	// OwnRecord is set by package records, which has found that the request shows or removes a record of the scan's.
	OwnRecord bool
	// EditsOwn is set by the same to the id of such a record, in a request that edits it.
	EditsOwn string
	// Anonymous omits authentication and acquired cookies, but not the scan's headers.
	Anonymous bool
	// Fresh omits only acquired cookies, so that the target sets them again.
	Fresh bool
	// Probe marks a request made up by a check. Cookies in its reply are not kept.
	Probe bool
	// Forged leaves out the anti-forgery header, which another site could not send.
	Forged bool
	// KeepsCredentials is set by a check that repeats the user's present e-mail address, and sends no password.
	KeepsCredentials bool
	// HoldsPassword is set for a template that is SignIn.
	HoldsPassword bool
	// Undoes is set for a request that puts back what a probe replaced. It is sent although the budget is spent.
	Undoes bool
	// Large raises the limit on the reply from MaxBodyBytes to MaxLargeBytes, for scripts and API descriptions.
	Large bool
	// Original is the request that a probe was derived from. The write policy
	// judges both, so that replacing a value cannot disguise a refused action.
	Original *Request
	// Token is set when URL, Header or Body holds placeholders for anti-forgery tokens.
	// The gate reads the form's page first, and sends the tokens that it has then.
	Token *formtoken.Source
	// Wizard, beside Token, has the gate take the tokens from the page that the earlier steps lead to.
	Wizard *Wizard
	// UsedAt is a page that uses what the request stores. The gate then gives that page's reply.
	UsedAt string
	// Barrier is shared by writes that must overlap.
	Barrier *Barrier `json:"-"`
}

// Plain gives the request that a probe was derived from, or else r.
func (r Request) Plain() Request {
	if r.Original != nil {
		return *r.Original
	}
	return r
}
