package gate

import (
	"net/url"

	"assay/internal/engine/spec"
)

// policy decides which requests that may change the target are sent.
type policy struct {
	writes spec.Writes
	// heldBack is set when an exclusion was not understood, so that any write
	// might touch what the user meant to protect.
	heldBack bool
}

// judge says whether req may write, and refuses it if the policy does not allow that.
func (p policy) judge(req Request, u *url.URL, givenCookies []string) (writes bool, refusal *RefusedError) {
	r := readRequest(req, u)
	if r.logsOut() {
		return true, &RefusedError{RuleWrites, "it looks like logging out, which would end the scan's session"}
	}
	harm := r.harm(givenCookies)
	if harm == "" && !r.writes() {
		return false, nil
	}
	switch {
	case harm != "" && p.writes != spec.WritesAll:
		return true, &RefusedError{RuleWrites, "it looks like " + harm + ", which only writes: all permits"}
	case p.writes != spec.WritesCareful && p.writes != spec.WritesAll:
		return true, &RefusedError{RuleWrites, "it may change the target, and writes is none"}
	case p.heldBack:
		return true, &RefusedError{RuleWrites, "writes are held back, because an exclusion in the instructions was not understood"}
	default:
		return true, nil
	}
}

// judgeLogin lets the steps of a login through, whose words (password, code,
// token) the policy would otherwise refuse. A page's scripts run during a login
// in the browser, so what plainly deletes or pays stays refused.
func (p policy) judgeLogin(req Request, u *url.URL) *RefusedError {
	if harm := readRequest(req, u).plainHarm(); harm != "" && p.writes != spec.WritesAll {
		return &RefusedError{RuleWrites, "it looks like " + harm + ", which is no part of logging in"}
	}
	return nil
}
