package gate

import (
	"hash/fnv"
	"net/http"
	"net/url"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
)

// loginRights are those of a view from ForLogin.
type loginRights struct {
	// Origins are canonical.
	Origins []string `json:"origins"`
}

// ForLogin gives a gate for logging user in. It may also reach the given
// origins, for which the caller has permission, and paths that no include
// pattern matches. Exclusions hold. It may post under any write policy, but
// sends no probe and nothing that looks harmful.
func (g *Gate) ForLogin(user *session.Session, origins ...string) *Gate {
	return &Gate{shared: g.shared, session: user, login: &loginRights{origins}}
}

// Outside reports whether address is on an origin that this gate sends nothing to, but for Asset.
func (g *Gate) Outside(address string) bool {
	u, err := parseTarget(address)
	return err != nil || (g.scope.Judge(u) == scope.OtherOrigin && !g.isProvider(u))
}

// isProvider reports whether u is on a login origin that is out of scope.
func (g *Gate) isProvider(u *url.URL) bool {
	return g.login != nil && u.User == nil && slices.Contains(g.login.Origins, scope.Origin(u)) && g.scope.Judge(u) == scope.OtherOrigin
}

// admission is what the gate found of a request that it may send.
type admission struct {
	Judgement
	u *url.URL
	// lifted is set when writes is all for the request's route.
	lifted bool
	// needsControl is set by the latest reply when only a second opening of the page can show whether it creates a record.
	needsControl bool
}

// admit applies scope and the write policy.
func (g *Gate) admit(req endpoint.Request) (admission, *RefusedError) {
	req.URL = g.WithoutKeys(req.URL)
	u, err := parseTarget(req.URL)
	if err != nil {
		return admission{}, &RefusedError{Rule: RuleScope, Reason: "the address is not a valid URL"}
	}
	verdict := g.scope.Judge(u)
	if g.login != nil && !req.Probe && (verdict == scope.Inside || verdict == scope.NotIncluded || g.isProvider(u)) {
		return g.admitLogin(req, u)
	}
	if verdict != scope.Inside && (verdict != scope.NotIncluded || !g.isStart(req, u)) {
		return admission{}, &RefusedError{Rule: RuleScope, Reason: verdict.Reason()}
	}
	plain := req.Plain()
	route, err := parseTarget(plain.URL)
	if err != nil {
		route = u
	}
	a := admission{Judgement: g.Judge(req), u: u, lifted: g.policy.lifts(plain.Method, route)}
	switch {
	case g.isLogout(req):
		return a, &RefusedError{Rule: RuleWrites, Reason: "it ended the scan's session"}
	case a.ReplacesCredential && g.session.IsAuthenticated() && !req.Anonymous && !req.KeepsCredentials:
		return a, &RefusedError{Rule: RuleWrites, Reason: "it looks like changing a user's password or e-mail address, which could not be undone"}
	case a.Deletes && a.Effect == outcome.Change && g.session.IsAuthenticated() && !req.Anonymous &&
		parseRequest(plain, route).deletesAccount():
		return a,
			&RefusedError{Rule: RuleWrites, Reason: "it looks like deleting an account that the scan did not create, which may be its own login"}
	}
	return a, g.withAllowWrite(g.policy.hold(a.Judgement, a.lifted, g.administrator), req)
}

// admitLogin takes a step of the scan's own login for a read.
func (g *Gate) admitLogin(req endpoint.Request, u *url.URL) (admission, *RefusedError) {
	a := admission{Judgement: Judgement{Effect: outcome.Read, Evidence: "it is a step of the scan's login"}, u: u}
	if harm := parseRequest(req, u).harmInLogin(); harm != "" && (g.policy.dryRun || !g.policy.lifts(req.Method, u)) {
		return a, g.withAllowWrite(&RefusedError{Rule: RuleWrites, Reason: harm + ", which is no part of logging in", liftable: true}, req)
	}
	return a, nil
}

// withAllowWrite adds to a refusal, which may be nil, the setting that lifts it.
func (g *Gate) withAllowWrite(refusal *RefusedError, req endpoint.Request) *RefusedError {
	if refusal == nil || !refusal.liftable {
		return refusal
	}
	if u, err := parseTarget(req.Plain().URL); err == nil {
		refusal.AllowWrite = g.allowWriteFor(req.Plain().Method, u)
	}
	return refusal
}

// effects are in order of harm.
var effects = []outcome.Effect{outcome.Read, outcome.Open, outcome.Query, outcome.Own, outcome.Create, outcome.Change}

// Judge gives a request's effect in this scan, which knows its own records and the pages that act when opened.
// A probe has the graver of its own effect and its original's, so that replacing a value cannot disguise an action.
func (g *Gate) Judge(req endpoint.Request) Judgement {
	req.URL = g.WithoutKeys(req.URL)
	u, err := parseTarget(req.URL)
	if err != nil {
		return Judge(req)
	}
	j := g.judgements.of(req, u, g.ownOn(scope.Origin(u)))
	if req.OwnRecord && (j.Effect == outcome.Read || j.Effect == outcome.Open) {
		return Judgement{Effect: outcome.Read, Evidence: "it shows a record that the scan created"}
	}
	if req.OwnRecord && j.Deletes && !j.EndsSession && !j.ReplacesCredential {
		return Judgement{Effect: outcome.Own, Evidence: "it removes a record that the scan created", Deletes: true}
	}
	if req.EditsOwn != "" && !j.EndsSession && !j.ReplacesCredential && parseRequest(req, u).editsOwn(req.EditsOwn) {
		return Judgement{Effect: outcome.Own, Evidence: "it edits a record that the scan created"}
	}
	if req.Original == nil {
		if editor, known := g.editorAt(u); known && (j.Effect == outcome.Read || j.Effect == outcome.Open) {
			return change(string(editor.Kind))
		}
		return j
	}
	original := g.Judge(*req.Original)
	// A probe may replace the very value that shows a search or a login to be one.
	stillAsks := original.Effect == outcome.Query && (j.Unproven || j.Effect == outcome.Create)
	if stillAsks || slices.Index(effects, original.Effect) >= slices.Index(effects, j.Effect) {
		original.EndsSession = original.EndsSession || j.EndsSession
		original.ReplacesCredential = original.ReplacesCredential || j.ReplacesCredential
		return original
	}
	return j
}

// isStart recognises the plain request for the start URL, which is needed to
// find links even when no include pattern matches it.
func (g *Gate) isStart(req endpoint.Request, u *url.URL) bool {
	return !req.Probe && req.Method == http.MethodGet &&
		scope.Origin(u) == scope.Origin(g.start) && u.Path == g.start.Path && u.RawQuery == g.start.RawQuery
}

// SignsIn reports whether req submits a password to log in.
func SignsIn(req endpoint.Request) bool {
	req = req.Plain()
	u, err := parseTarget(req.URL)
	return err == nil && parseRequest(req, u).isLogin()
}

// Action identifies what a request asks the site to do: its method, its path,
// and the values of fields that select an action. Probes share their original's.
func Action(r endpoint.Request) uint64 {
	r = r.Plain()
	u, err := parseTarget(r.URL)
	if err != nil {
		return digest()
	}
	parts := []string{r.Method, scope.Origin(u), u.Path}
	for _, f := range parseRequest(r, u).fields {
		if f.selects() {
			parts = append(parts, f.name+"="+f.value)
		} else {
			parts = append(parts, f.name)
		}
	}
	slices.Sort(parts[3:])
	return digest(parts...)
}

func digest(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = h.Write(append([]byte(part), 0)) // Writing to a hash cannot fail.
	}
	return h.Sum64()
}

// NoteLogout refuses req's action from now on, for every user.
func (g *Gate) NoteLogout(req endpoint.Request) {
	action := Action(req)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.activity.Logouts = append(g.activity.Logouts, action)
}

func (g *Gate) isLogout(req endpoint.Request) bool {
	g.mu.Lock()
	logouts := g.activity.Logouts
	g.mu.Unlock()
	return len(logouts) > 0 && slices.Contains(logouts, Action(req))
}
