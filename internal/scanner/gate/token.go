package gate

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/formtoken"
)

// ErrNoToken says that a form was not sent, because it would have been turned away.
var ErrNoToken = errors.New("the form's page gave no fresh anti-forgery token")

// sendWithToken sends req with tokens that are valid: those that were read before if they last, and else fresh ones.
func (g *Gate) sendWithToken(ctx context.Context, req endpoint.Request, a admission) (*endpoint.Response, error) {
	if req.Wizard != nil {
		g.tokenLock.Lock()
		defer g.tokenLock.Unlock()
		return g.sendLaterStep(ctx, req, a)
	}
	use := g.tokenUseOf(req, a)
	var tokens []string
	// A login or a capped form has no request to spare for a token that proves stale.
	if isCapped := a.Effect == outcome.Create && !a.lifted; !isCapped && !req.HoldsPassword {
		tokens = g.tokens.reuse(use)
	}
	if tokens == nil {
		return g.sendWithFreshToken(ctx, req, a, use, nil)
	}
	unlock := g.lock()
	resp, err := g.sendFilled(ctx, req, a, tokens)
	unlock()
	if err != nil {
		return nil, err
	}
	reused := reuse{tokens, withoutTokens(resp, tokens), diff.LookOf(req, resp)}
	isRefused := resp.Status >= http.StatusBadRequest && resp.Status < http.StatusInternalServerError && resp.Status != http.StatusNotFound
	// Derived tokens do not go stale once the form has taken them twice, so a probe's new kind of reply is then the application's.
	mayBeNew := use.derived && req.Original != nil && !isRefused
	if !formtoken.IsRejection(resp.Body) && g.tokens.accepts(use, reused.look, mayBeNew) {
		return resp, nil
	}
	return g.sendWithFreshToken(ctx, req, a, use, &reused)
}

// reuse is an exchange with tokens that had been sent before.
type reuse struct {
	tokens []string
	reply  *endpoint.Response
	look   diff.Look
}

// sendWithFreshToken reads the form's page and then sends req with the tokens found there, unless those show that the reply
// to a doubtful reuse stands. Until tokens are known to last nothing else is sent meanwhile, since many applications keep
// one for the session and replace it with every page that they serve.
func (g *Gate) sendWithFreshToken(ctx context.Context, req endpoint.Request, a admission, use tokenUse,
	doubtful *reuse) (*endpoint.Response, error) {
	lock := sync.Locker(&g.tokenLock)
	if g.tokens.lasts(use) {
		lock = g.tokenLock.RLocker()
	}
	lock.Lock()
	defer lock.Unlock()
	page, err := g.send(ctx, endpoint.Request{Method: http.MethodGet, URL: req.Token.Page})
	if err != nil {
		return nil, err
	}
	use = g.tokenUseOf(req, a) // The page may have set cookies.
	tokens, found := req.Token.Read(page.Text(), a.u.Path)
	if found {
		g.tokens.noteRead(use, tokens)
	} else if tokens = g.tokensWithoutPage(req, use, page); tokens == nil {
		return nil, ErrNoToken
	}
	if doubtful != nil && slices.Equal(tokens, doubtful.tokens) {
		g.tokens.noteReply(use, doubtful.look)
		return doubtful.reply, nil
	}
	resp, err := g.sendFilled(ctx, req, a, tokens)
	if err != nil {
		return nil, err
	}
	look := diff.LookOf(req, withoutTokens(resp, tokens))
	if doubtful != nil && !look.SameOutline(doubtful.look) {
		// A write that is repeated may fare otherwise for its own reasons, so only an open refusal speaks for the other forms too.
		g.tokens.noteStale(use, doubtful.reply.Status >= http.StatusBadRequest && resp.Status < http.StatusBadRequest)
	}
	g.tokens.noteReply(use, look)
	return resp, nil
}

// tokensWithoutPage gives the session's own tokens to a form that only the reply to another shows, and
// empty ones to a visitor whose page has the fields with no value. Otherwise it gives nil.
func (g *Gate) tokensWithoutPage(req endpoint.Request, use tokenUse, page *endpoint.Response) []string {
	if !g.session.IsAuthenticated() && req.Token.IsBlankIn(page.Text()) {
		return make([]string, len(req.Token.Fields))
	}
	return g.tokens.ofSession(use)
}

// sendFilled sends req with tokens in place of its placeholders.
func (g *Gate) sendFilled(ctx context.Context, req endpoint.Request, a admission, tokens []string) (_ *endpoint.Response, err error) {
	req.Header = req.Header.Clone()
	for i, token := range tokens {
		placeholder, encoded := formtoken.Placeholder(i), url.QueryEscape(token)
		req.URL = strings.ReplaceAll(req.URL, placeholder, encoded)
		for _, values := range req.Header {
			for j, value := range values {
				values[j] = strings.ReplaceAll(value, placeholder, token)
			}
		}
		kind := endpoint.MediaType(req.Header)
		if kind == "multipart/form-data" || kind == endpoint.PlainType || strings.HasSuffix(kind, "json") {
			encoded = token
		}
		req.Body = bytes.ReplaceAll(req.Body, []byte(placeholder), []byte(encoded))
	}
	if a.u, err = parseTarget(req.URL); err != nil {
		return nil, err
	}
	return g.sendAdmitted(ctx, req, &a)
}

// withoutTokens puts the placeholders back. An echo of a token would reach evidence, and make like replies differ.
func withoutTokens(resp *endpoint.Response, tokens []string) *endpoint.Response {
	for i, token := range tokens {
		if len(token) < formtoken.Shortest {
			continue // The page may hold so short a text for other reasons.
		}
		hide := strings.NewReplacer(token, formtoken.Placeholder(i), url.QueryEscape(token), formtoken.Placeholder(i))
		resp.Body = []byte(hide.Replace(string(resp.Body)))
		if location := resp.Header.Get("Location"); location != "" {
			resp.Header.Set("Location", hide.Replace(location))
		}
	}
	return resp
}

// lackedTokenCookie reports whether a write was turned away that can now be
// sent with an anti-forgery cookie. A replay has no crawl behind it, so the
// start page is read once to get the cookie.
func (g *Gate) lackedTokenCookie(ctx context.Context, req endpoint.Request, resp *endpoint.Response) bool {
	refused := resp.Status == http.StatusForbidden || resp.Status == formtoken.StatusExpired
	if !refused || req.Forged || isSafe(req.Method) || identityOf(req) != session.Full || g.login != nil ||
		g.session.HasTokenCookie() || g.fetchedTokenCookie.Swap(true) {
		return false
	}
	_, err := g.send(ctx, endpoint.Request{Method: http.MethodGet, URL: g.cfg.Target})
	return err == nil && g.session.HasTokenCookie()
}
