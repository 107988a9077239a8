package gate

import (
	"slices"
	"sync"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/formtoken"
)

const (
	// mostReuses is how often tokens are sent before their page is read again. That number starts at one, and doubles.
	mostReuses = 32
	// maxTokenForms bounds the cache, and maxTokenReplies the kinds of reply that it knows of one form.
	maxTokenForms, maxTokenReplies = 5000, 12
)

// tokenCache knows which of one user's anti-forgery tokens outlast their use. Those need neither
// a read of their page for each request, nor the rest of the scan to wait.
type tokenCache struct {
	mu    sync.Mutex
	forms map[uint64]*formTokens
	// lasting is by tokenUse.kind. An entry that is false stays so.
	lasting map[uint64]bool
}

// formTokens are the tokens that a form's page gave last.
type formTokens struct {
	kind    uint64
	values  []string
	cookies uint64
	// sent is set once a request with them has been answered, and stale once one seemed to be refused for them.
	sent, stale bool
	// tookReuse is set once tokens that had been used got one of replies.
	tookReuse bool
	// reuses is what is left of those that were granted at the last read.
	granted, reuses int
	// replies are the kinds that the form has given to valid tokens.
	replies []diff.Look
}

// tokenUse is what the cache needs to know of one request.
type tokenUse struct {
	// kind is shared by the forms of an origin whose tokens have the same names.
	form, kind uint64
	// cookies is a digest of those that may hold the session. A new login has others.
	cookies uint64
	// derived is set when the tokens come with an anti-forgery cookie. The server then keeps
	// none that a use could end, though it may mask them anew for each page.
	derived bool
}

func (g *Gate) tokenUseOf(req endpoint.Request, a admission) tokenUse {
	kind := append([]string{scope.Origin(a.u)}, req.Token.Fields...)
	var cookies []string
	for _, c := range g.session.Acquired() {
		if !c.IsSetting() || c.Login && c.IsSecret() {
			cookies = append(cookies, c.Name, c.Value)
		}
	}
	isState := func(name string) bool { return !formtoken.IsName(name) }
	return tokenUse{
		form: digest(append(kind, req.Token.Page, a.u.Path)...), kind: digest(kind...), cookies: digest(cookies...),
		derived: g.session.HasTokenCookie() && !slices.ContainsFunc(req.Token.Fields, isState),
	}
}

// TokensLast reports whether some of the user's forms with a token can be sent side by side.
func (g *Gate) TokensLast() bool {
	g.tokens.mu.Lock()
	defer g.tokens.mu.Unlock()
	for _, lasts := range g.tokens.lasting {
		if lasts {
			return true
		}
	}
	return false
}

func (c *tokenCache) lasts(use tokenUse) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lasting[use.kind]
}

// reuse gives nil if the form's page must be read.
func (c *tokenCache) reuse(use tokenUse) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	form := c.forms[use.form]
	if form == nil || form.stale || !c.lasting[use.kind] || form.cookies != use.cookies || form.reuses == 0 {
		return nil
	}
	form.reuses--
	return form.values
}

// ofSession gives tokens that last, and that several forms of their kind and none with others have, or that are derived.
// Otherwise it gives nil.
func (c *tokenCache) ofSession(use tokenUse) (values []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	count := 0
	for _, form := range c.forms {
		if form.kind != use.kind || form.cookies != use.cookies {
			continue
		}
		if count++; values != nil && !use.derived && !slices.Equal(values, form.values) {
			return nil
		}
		values = form.values
	}
	if count < 2 || !c.lasting[use.kind] {
		return nil
	}
	return values
}

// noteRead takes the tokens that a page has just given. They last if it gave them before their use too.
func (c *tokenCache) noteRead(use tokenUse, values []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.forms == nil {
		c.forms, c.lasting = map[uint64]*formTokens{}, map[uint64]bool{}
	} else if len(c.forms) >= maxTokenForms {
		clear(c.forms)
	}
	form := c.forms[use.form]
	if form == nil {
		form = &formTokens{kind: use.kind}
		c.forms[use.form] = form
	}
	_, decided := c.lasting[use.kind]
	switch same := slices.Equal(form.values, values); {
	case form.sent && (same || use.derived):
		c.lasting[use.kind] = c.lasting[use.kind] || !decided
		form.granted = min(max(1, 2*form.granted), mostReuses)
	case form.values != nil && !same && !use.derived && form.cookies == use.cookies:
		c.lasting[use.kind] = false
	case !same && !use.derived:
		form.sent, form.granted = false, 0
	}
	form.values, form.cookies, form.reuses = values, use.cookies, form.granted
}

// noteReply takes the reply to tokens that are known to have been valid.
func (c *tokenCache) noteReply(use tokenUse, look diff.Look) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if form := c.forms[use.form]; form != nil {
		if form.sent = true; len(form.replies) < maxTokenReplies && !slices.ContainsFunc(form.replies, look.SameOutline) {
			form.replies = append(form.replies, diff.Look{Status: look.Status, MediaType: look.MediaType, Outline: look.Outline})
		}
	}
}

// accepts reports whether the reply to reused tokens is of a kind that valid ones got, or may be new since an earlier one was.
func (c *tokenCache) accepts(use tokenUse, look diff.Look, mayBeNew bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	form := c.forms[use.form]
	if form == nil {
		return false
	}
	isFamiliar := slices.ContainsFunc(form.replies, look.SameOutline)
	form.tookReuse = form.tookReuse || isFamiliar
	return isFamiliar || mayBeNew && form.tookReuse
}

// noteStale ends the reuse of a form's tokens, or of all of their kind.
func (c *tokenCache) noteStale(use tokenUse, wholeKind bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if form := c.forms[use.form]; form != nil {
		form.stale = true
	}
	c.lasting[use.kind] = c.lasting[use.kind] && !wholeKind
}
