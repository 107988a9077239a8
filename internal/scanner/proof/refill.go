package proof

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/redact"
)

const secretNotFound = "The proof needs a secret that a page supplied, and that page no longer shows which it is. " +
	"Retest the finding on the service that found it or, if a scan of the route finds nothing, " + markFixed + "."

const secretLapsed = "The address is not found, but it has a secret that may only have lapsed. " +
	"If a scan of the route finds nothing, " + markFixed + "."

// filling is what to write in place of a claim's placeholders.
type filling struct {
	written map[string]string
	// guessed holds the placeholders whose value may be another record's.
	guessed map[string]bool
}

func (f filling) fill(text string) string {
	return secretPlaceholders.ReplaceAllStringFunc(text, func(placeholder string) string {
		if written, known := f.written[placeholder]; known {
			return written
		}
		return placeholder
	})
}

// isInAddress reports whether a request's address has one of the values.
func (f filling) isInAddress(e check.Exchange) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f.written)), func(written string) bool {
		return written != "" && strings.Contains(e.Request.URL, written)
	})
}

// retestWithSecrets tries what the pages give now, since a secret may have been renewed. If that
// shows no flaw it tries the sealed values too, since a page may list another record by now.
func (p Prover) retestWithSecrets(ctx context.Context, stored *Stored) (Verdict, *outcome.Finding, error) {
	sealed := p.unseal(ctx, stored)
	fetched, err := p.fetchSecrets(ctx, stored.claim.Secrets, sealed)
	if err != nil {
		return Verdict{}, nil, err
	}
	verdict, finding, err := p.retestFilled(ctx, stored, fetched)
	if err != nil || verdict.Result == Vulnerable || sealed == nil || maps.Equal(sealed, fetched.written) {
		return verdict, finding, err
	}
	asBefore, finding, err := p.retestFilled(ctx, stored, filling{written: sealed})
	if err == nil && asBefore.Result != Vulnerable && (verdict.Result == Fixed || len(asBefore.gone) > 0) {
		// A request that is refused may only have a secret that has lapsed.
		return verdict, nil, nil
	}
	return asBefore, finding, err
}

// retestFilled sends a placeholder that has no value as it is, since the flaw may show with any. That cannot show a fix.
func (p Prover) retestFilled(ctx context.Context, stored *Stored, f filling) (Verdict, *outcome.Finding, error) {
	isSure := true
	withTexts(stored.claim.Alone(), func(text string) string {
		for _, placeholder := range secretPlaceholders.FindAllString(text, -1) {
			isSure = isSure && f.written[placeholder] != "" && !f.guessed[placeholder]
		}
		return text
	})
	filled := *stored
	filled.claim = withTexts(stored.claim, f.fill)
	filled.claim.Secrets = slices.DeleteFunc(filled.claim.Secrets, func(s check.Secret) bool { return f.written[s.Placeholder] != "" })
	owner := stored.owner
	if owner.Input != nil && !owner.SiteWide && !owner.AnyRequest && !hasInput(filled.claim.Template, filled.claim.Input) {
		return inconclusive(secretNotFound), nil, nil
	}
	for _, secret := range stored.claim.Secrets {
		if written := f.written[secret.Placeholder]; written != "" {
			secret.Page = f.fill(secret.Page)
			p.Redactor.Recall(written, secret.Origin)
		}
	}
	verdict, finding, err := p.retest(ctx, &filled)
	if err == nil && verdict.Result != Vulnerable && !isSure {
		return inconclusive(secretNotFound), nil, nil
	}
	if err == nil && verdict.Result == Fixed && slices.ContainsFunc(verdict.gone, f.isInAddress) {
		return inconclusive(secretLapsed), nil, nil
	}
	return verdict, finding, err
}

// unseal gives nil for a proof of another service, account or origin.
func (p Prover) unseal(ctx context.Context, stored *Stored) map[string]string {
	if p.Sealer == nil || len(stored.claim.SealedSecrets) == 0 {
		return nil
	}
	var sealed sealedSecrets
	plain, err := p.Sealer.Open(ctx, stored.claim.SealedSecrets)
	if err != nil || json.Unmarshal(plain, &sealed) != nil || sealed.Origin != stored.Identity.Origin {
		return nil
	}
	return sealed.Written
}

// fetchSecrets reads the page of each secret once its address can be filled. A sealed value beats a guess.
func (p Prover) fetchSecrets(ctx context.Context, secrets []check.Secret, sealed map[string]string) (filling, error) {
	f, pages := filling{map[string]string{}, map[string]bool{}}, pageReader{p, map[userPage][]redact.Sighting{}}
	for waiting := slices.Clone(secrets); len(waiting) > 0; {
		next := max(0, slices.IndexFunc(waiting, func(s check.Secret) bool {
			needed := secretPlaceholders.FindAllString(s.Page, -1)
			return !slices.ContainsFunc(waiting, func(other check.Secret) bool { return slices.Contains(needed, other.Placeholder) })
		}))
		secret := waiting[next]
		waiting, secret.Page = slices.Delete(waiting, next, next+1), f.fill(secret.Page)
		value, match, err := pages.find(ctx, secret.Origin)
		switch {
		case err != nil:
			return f, err
		case match <= redact.OneOfSeveral && sealed[secret.Placeholder] != "":
			f.written[secret.Placeholder] = sealed[secret.Placeholder]
		case match != redact.NoMatch:
			f.written[secret.Placeholder], f.guessed[secret.Placeholder] = escaped(value, secret.Escapes), match == redact.OneOfSeveral
		}
	}
	return f, nil
}

// userPage has no user for the prover's own.
type userPage struct{ user, address string }

// pageReader asks for each page once.
type pageReader struct {
	Prover
	read map[userPage][]redact.Sighting
}

// find takes from the scan's other users only the value itself, since what stands in its place there is their own.
func (r pageReader) find(ctx context.Context, origin redact.Origin) (string, redact.Match, error) {
	if origin.Page == "" || secretPlaceholders.MatchString(origin.Page) {
		value, match := origin.Pick(r.Redactor.Sightings())
		if match == redact.InItsPlace && origin.Digest != "" {
			match = redact.OneOfSeveral // Any page may have shown it.
		}
		return value, match, nil
	}
	seen, err := r.sightings(ctx, r.Sender, userPage{address: origin.Page})
	value, match := origin.Pick(seen)
	for _, user := range r.Env.Users {
		if err != nil || match == redact.Unchanged || origin.Digest == "" {
			break
		} else if user.Name == r.Env.User.Name {
			continue
		}
		seen, err = r.sightings(ctx, user.Sender, userPage{user.Name, origin.Page})
		if theirs, theirMatch := origin.Pick(seen); theirMatch == redact.Unchanged {
			value, match = theirs, theirMatch
		}
	}
	return value, match, err
}

func (r pageReader) sightings(ctx context.Context, sender gate.Sender, page userPage) ([]redact.Sighting, error) {
	if seen, isRead := r.read[page]; isRead {
		return seen, nil
	}
	reply, err := sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: page.address})
	if r.read[page] = nil; err == nil {
		r.read[page] = redact.SightingsIn(reply.Header, reply.Body)
	}
	return r.read[page], ifFatal(ctx, err)
}
