// Package api finds the flaws that are particular to JSON APIs: an operation without the login
// that its description requires, an old version without the guard of the new, and a page size with no ceiling.
package api

import (
	"context"
	"embed"
	"net/http"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/refusal"
)

//go:embed advice
var advice embed.FS

func isPlainGet(t endpoint.Template) bool {
	return t.Method == http.MethodGet && t.Token == nil && !t.SignIn
}

// get asks as the named user, without the cookies that the template took from its finder's session.
func get(ctx context.Context, env check.Env, user string, t endpoint.Template) (check.Exchange, error) {
	request := t.Request()
	request.Header.Del("Cookie")
	request.Probe, request.Anonymous = true, user == spec.Anonymous
	return env.SendAs(ctx, user, request)
}

// isRefused reports whether a reply turns its asker away, by its status or by an error in place of data.
func isRefused(e check.Exchange) bool {
	status := e.Reply.Status
	return monitor.DemandsLogin(e.Request.URL, e.Reply) || status == http.StatusForbidden || status == http.StatusNotFound ||
		status == http.StatusOK && refusal.IsError(e.Reply)
}

// objectsOf gives nothing for a reply that holds no data.
func objectsOf(e check.Exchange) []*jsonscan.Object {
	if e.Reply.Status != http.StatusOK || refusal.IsError(e.Reply) {
		return nil
	}
	return e.Reply.Objects()
}

// valuesOf gives a reply's data as names with their values, however it is wrapped. It leaves out the envelope's own.
func valuesOf(e check.Exchange) map[string]bool {
	objects, values := objectsOf(e), map[string]bool{}
	for _, o := range objects {
		isEnvelope := o.Parent == nil && !o.Listed && (len(o.Members) < 2 || o.Has(isEnvelopeMember) && !o.Has(isID))
		for _, m := range o.Members {
			if !isEnvelope && m.Raw != "null" {
				values[m.Name+"="+m.Text] = true
			}
		}
	}
	return values
}

// shareOf gives the share of want that got holds too.
func shareOf(want, got map[string]bool) float64 {
	shared := 0
	for value := range want {
		if got[value] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(want), 1))
}

var envelopeName = lexicon.MustPattern("checks", "envelope_member")

func isEnvelopeMember(m jsonscan.Member) bool { return envelopeName.MatchString(m.Name) }

func isID(m jsonscan.Member) bool { return lexicon.ReadName(m.Name).Has(lexicon.Identifier) }
