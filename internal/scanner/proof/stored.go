package proof

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/portscan"
)

// Stored is an earlier finding whose proof is readable and agrees with its identity.
type Stored struct {
	Identity check.Identity

	loggedIn bool
	places   []string
	owner    check.Check
	kind     check.Kind
	claim    check.Claim
}

// Load reads a finding that may have been edited, and readies it to be tried at
// origin by the scan with marker. Its error wraps ErrUnreadable.
func Load(checks check.Set, earlier outcome.Replayable, origin, marker string) (*Stored, error) {
	owner, kind, claim, err := read(checks, earlier.Proof)
	if err != nil {
		return nil, err
	}
	if len(claim.Secrets) > maxSecrets || !agrees(earlier, owner, claim) || !othersAgree(earlier, owner, claim) {
		return nil, fmt.Errorf("%w: it is not a proof of this finding", ErrUnreadable)
	}
	claim.SiteState.ReferencePages = claim.SiteState.ReferencePages[:min(len(claim.SiteState.ReferencePages), check.MaxReferencePages)]
	claim.SiteState.Neighbours = claim.SiteState.Neighbours[:min(len(claim.SiteState.Neighbours), check.MaxReferencePages)]
	if origin != earlier.Origin {
		claim = claim.Rewritten(originReplacer(earlier.Origin, origin))
	}
	// Whatever a replay writes carries the marker of the scan that wrote it.
	if old := claim.Marker; len(old) == len(marker) && strings.HasPrefix(old, gate.MarkerPrefix) {
		claim = claim.Rewritten(strings.NewReplacer(old, marker).Replace)
	}
	claim.Marker = marker
	isElsewhere := func(other check.OtherClaim) bool { return other.Claim.Template.Origin() != origin }
	if claim.Template.Origin() != origin || slices.ContainsFunc(claim.Others, isElsewhere) {
		return nil, fmt.Errorf("%w: its address is malformed", ErrUnreadable)
	}
	return &Stored{
		Identity: check.Identity{Origin: origin, Check: earlier.Check, Method: earlier.Method, Route: earlier.Route, Input: earlier.Input},
		loggedIn: earlier.LoggedIn, places: earlier.Places[:min(len(earlier.Places), check.MaxPlaces)],
		owner: owner, kind: kind, claim: claim,
	}, nil
}

// UsesToken reports whether the proof's request needs a fresh anti-forgery token.
func (s *Stored) UsesToken() bool { return s.claim.Template.Token != nil }

// As names the identity that the proof's request is sent as.
func (s *Stored) As() string { return s.claim.Template.As }

// OnService reports whether the flaw is in a service of the host, and not in the web application.
func (s *Stored) OnService() bool { return s.owner.Service != nil }

// Claim is that of the proof.
func (s *Stored) Claim() check.Claim { return s.claim }

// Check is the one that found the flaw.
func (s *Stored) Check() check.Check { return s.owner }

// redacted reports whether a secret was cut out of what the proof would send.
func (s *Stored) redacted() bool {
	claim, masked := s.claim.Alone(), false
	claim.Template.Label, claim.Template.Control.Page = "", ""
	claim.Rewritten(func(text string) string {
		masked = masked || strings.Contains(text, outcome.Redacted) || strings.Contains(text, url.QueryEscape(outcome.Redacted))
		return text
	})
	return masked
}

func agrees(earlier outcome.Replayable, owner check.Check, claim check.Claim) bool {
	t := claim.Template
	input := outcome.Input{In: string(claim.Input.In), Name: asShown(claim.Input.Name)}
	elsewhere := func(page string) bool { return check.Page(page).Origin() != earlier.Origin }
	switch {
	case earlier.Check != owner.ID || earlier.Input != input || elsewhere(t.URL):
		return false
	case owner.SiteWide:
		return earlier.Method == http.MethodGet && earlier.Route == check.Everywhere &&
			(input == outcome.Input{} || claim.Input.In == owner.Names) &&
			len(claim.Pages) <= check.MaxPlaces && !slices.ContainsFunc(claim.Pages, elsewhere)
	case earlier.Method != t.Method || len(claim.Pages) > 0 || !onRoute(t):
		return false
	case owner.Service != nil:
		return t.Method == portscan.Method && claim.Input.In == portscan.Input
	case owner.AnyRequest:
		return true
	case owner.Input == nil:
		return t.Method == http.MethodGet && input == outcome.Input{}
	default:
		// An input may lie inside a withheld value, and is then looked for when that is back.
		return hasInput(t, claim.Input) || secretPlaceholders.MatchString(t.URL+t.Body)
	}
}

// othersAgree holds each further claim to what the first must meet. Any one of them may be that of the finding's route.
func othersAgree(earlier outcome.Replayable, owner check.Check, claim check.Claim) bool {
	if owner.SiteWide {
		return len(claim.Others) == 0
	}
	isOfRoute := func(c check.Claim) bool { return earlier.Route == asShown(c.Template.RouteOf(c.Input)) }
	hasRoute := isOfRoute(claim)
	for _, other := range claim.Others {
		_, _, there, err := read(check.Set{owner}, other.Proof())
		if err != nil || len(there.Others) > 0 || !agrees(earlier, owner, there) {
			return false
		}
		hasRoute = hasRoute || isOfRoute(there)
	}
	return hasRoute && len(claim.Others) <= check.MaxOthers
}

// onRoute reports whether the template's path has the shape of its route.
func onRoute(t endpoint.Template) bool {
	return slices.EqualFunc(strings.Split(t.Route, "/"), strings.Split(t.Path(), "/"), func(shape, segment string) bool {
		plain, _, _ := strings.Cut(segment, ";")
		return shape == segment || shape == plain || strings.Contains(shape, pathshape.Variable)
	})
}

// hasInput keeps a probe that would change nothing from passing for a fix.
func hasInput(t endpoint.Template, in endpoint.Input) bool {
	switch in.In {
	case endpoint.Header, endpoint.Cookie:
		return in.Name != ""
	case endpoint.Path:
		position, err := strconv.Atoi(in.Name)
		return err == nil && position >= 1 && position <= strings.Count(t.Path(), "/")
	default:
		// An earlier version named a GraphQL variable as a JSON field.
		return slices.Contains(t.Parameters(), in) || (in.In == endpoint.JSON && t.Value(in) != "")
	}
}

// originReplacer gives the edit that replaces one origin with another, wherever a text
// names it: plainly, in a URL's query or in JSON.
func originReplacer(from, to string) func(string) string {
	spellings := []func(string) string{strings.Clone, url.QueryEscape, strings.NewReplacer("/", `\/`).Replace}
	defaultPort := ":80"
	if strings.HasPrefix(from, "https:") {
		defaultPort = ":443"
	}
	patterns := make([]*regexp.Regexp, len(spellings))
	for i, spell := range spellings {
		// The last group takes in the rest of a longer host or port, which is another origin.
		patterns[i] = regexp.MustCompile(`(?i)` + regexp.QuoteMeta(spell(from)) + `(?:` + spell(defaultPort) + `\b)?((?:[\w.:-]|%3A)*)`)
	}
	return func(text string) string {
		for i, pattern := range patterns {
			text = pattern.ReplaceAllStringFunc(text, func(match string) string {
				if pattern.FindStringSubmatch(match)[1] != "" {
					return match
				}
				return spellings[i](to)
			})
		}
		return text
	}
}
