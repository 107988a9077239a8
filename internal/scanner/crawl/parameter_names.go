package crawl

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

var plainName = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,23}$`)

// mayAct keeps a name or a page out of the guessing under every write policy.
func mayAct(text string) bool {
	return lexicon.ReadName(text).Has(
		lexicon.Delete, lexicon.Reset, lexicon.Pay, lexicon.Mail, lexicon.Credential, lexicon.Act, lexicon.LogOut, lexicon.Change,
		lexicon.Dispose, lexicon.Edit, lexicon.Add, lexicon.SensitiveField, lexicon.Password, lexicon.Email, lexicon.Token,
	)
}

// KnownNames are the parameters that a site has shown, which its other pages may take too.
type KnownNames struct {
	// Read are those that scripts read from a page's address, and Linked those in links.
	Read   []string `json:"read,omitempty"`
	Linked []string `json:"linked,omitempty"`
	// Wanted is set by a Fetcher that guesses.
	Wanted bool `json:"wanted,omitempty"`
}

func (k *KnownNames) learn(page Page) {
	k.Wanted = k.Wanted || page.guesses
	k.Read = addNotes(k.Read, slices.DeleteFunc(page.parameters, isUnfitName)...)
	if page.Route == nil {
		return
	}
	for _, in := range page.Route.Inputs {
		if (in.In == endpoint.Query || in.In == endpoint.Form) && !in.IsRepeat() && !slices.Contains(k.Linked, in.Name) && !isUnfitName(in.Name) {
			k.Linked = addNotes(k.Linked, in.Name)
		}
	}
}

// isUnfitName also knows the names whose value the write policy reads as a
// command, since only those change a request's action.
func isUnfitName(name string) bool {
	action := func(value string) uint64 {
		return gate.Action(endpoint.Request{Method: http.MethodGet, URL: "http://assay.invalid/?" + name + "=" + value})
	}
	return !plainName.MatchString(name) || mayAct(name) || action("a") != action("b")
}

// tryNames admits searches for hidden parameters for the shallowest pages that
// have had none, and reports whether there were any.
func (s *State) tryNames() bool {
	if !s.Names.Wanted || s.Spent[toTryNames] >= s.Limits.Tried {
		return false
	}
	routes := s.distinctRoutes()
	// A name that one template of a route has is not hidden from the others.
	shown := map[string][]string{}
	for _, route := range routes {
		for _, in := range route.Inputs {
			if place := route.Origin() + route.Route; in.In == endpoint.Query {
				shown[place] = append(shown[place], in.Name)
			}
		}
	}
	for _, route := range routes {
		place := route.Origin() + route.Route
		tried, copied := hash(string(toTryNames), place), hash(string(toTryNames), route.Origin())+route.ContentHash
		if s.Spent[toTryNames] >= s.Limits.Tried || s.Seen[tried] || (route.ContentHash != 0 && s.Seen[copied]) || !route.invitesNames() {
			continue
		}
		s.Seen[tried], s.Seen[copied] = true, true
		guess := Visit{Template: route.Template, Source: Guessed}
		ownNames := slices.DeleteFunc(slices.Clone(route.Reads), isUnfitName)
		for _, name := range slices.Concat(ownNames, s.Names.Read, s.Names.Linked, usualParameters) {
			if !slices.Contains(guess.Names, name) && !slices.Contains(shown[place], name) {
				guess.Names = append(guess.Names, name)
			}
		}
		if len(guess.Names) > 0 {
			if len(s.Level) == 0 {
				s.Depth = route.Depth
			}
			s.admit(guess)
		}
	}
	return len(s.Level) > 0
}

// invitesNames includes the pages that complain of a missing parameter.
func (r Route) invitesNames() bool {
	status, kind := r.Baseline.Status, r.Baseline.ContentType
	isPage := r.Baseline.HTML || strings.Contains(kind, "json") || kind == "text/plain" || status >= http.StatusMultipleChoices
	return r.isPlainGet() && !r.Denied && r.Operation == "" && isPage &&
		(status <= http.StatusBadRequest || status == http.StatusUnprocessableEntity) && !mayAct(r.Route+" "+r.Label)
}
