package proof

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/redact"
)

// maxSecrets bounds the placeholders of one proof, and so the pages that a replay reads for them.
const maxSecrets = 300

// secretPlaceholders matches what a proof has in place of the target's secrets. No encoding alters it.
var secretPlaceholders = regexp.MustCompile(`ASSAY_SECRET_\d{3}`)

// Sealer encrypts for the scan's account.
type Sealer interface {
	Seal(ctx context.Context, plain []byte) ([]byte, error)
	Open(ctx context.Context, sealed []byte) ([]byte, error)
}

// sealedSecrets is what a claim's SealedSecrets holds. The values are sent to no other origin.
type sealedSecrets struct {
	Origin string `json:"origin"`
	// Written is by placeholder.
	Written map[string]string `json:"written"`
}

// escapes are the ways in which a request may spell a value.
var escapes = map[string]func(string) string{
	"query": url.QueryEscape, "path": url.PathEscape, "markup": html.EscapeString,
	"json": func(value string) string {
		quoted, _ := json.Marshal(value) // A string always encodes.
		return string(quoted[1 : len(quoted)-1])
	},
}

// escapesOf gives those that turn a secret's value into what the text has. inAddress chooses for a value
// that needs none, since the one that replaces it may.
func escapesOf(secret redact.Withheld, inAddress bool) []string {
	for _, tried := range [][]string{{"query"}, nil, {"path"}, {"json"}, {"markup"}, {"query", "query"}, {"json", "query"}, {"json", "json"}} {
		if escaped(secret.Value, tried) == secret.Written && (inAddress || secret.Value != secret.Written || tried == nil) {
			return tried
		}
	}
	return []string{"query"}
}

func escaped(value string, names []string) string {
	for _, name := range names[:min(len(names), 2)] {
		if escape, known := escapes[name]; known {
			value = escape(value)
		}
	}
	return value
}

// urlEncoded matches an address, or the body of a form.
var urlEncoded = regexp.MustCompile(`^(?:https?://|[\w%.-]+=)\S*$`)

// withholder takes the target's secrets out of the texts of one claim.
type withholder struct {
	redactor *redact.Redactor
	secrets  []check.Secret
	// written is by placeholder, and placeholders the other way round.
	written, placeholders map[string]string
}

func (w *withholder) text(text string) string {
	return w.redactor.Replace(text, func(secret redact.Withheld) string {
		if placeholder, known := w.placeholders[secret.Written]; known {
			return placeholder
		} else if secret.Doubtful {
			return secret.Written
		} else if len(w.secrets) >= maxSecrets {
			return outcome.Redacted
		}
		placeholder := w.freePlaceholder()
		w.written[placeholder], w.placeholders[secret.Written] = secret.Written, placeholder
		w.secrets = append(w.secrets,
			check.Secret{Placeholder: placeholder, Origin: secret.Origin, Escapes: escapesOf(secret, urlEncoded.MatchString(text))})
		return placeholder
	})
}

func (w *withholder) freePlaceholder() string {
	for n := len(w.secrets) + 1; ; n++ {
		placeholder := fmt.Sprintf("ASSAY_SECRET_%03d", n)
		if !slices.ContainsFunc(w.secrets, func(s check.Secret) bool { return s.Placeholder == placeholder }) {
			return placeholder
		}
	}
}

// storable removes the scan's credentials, puts placeholders for the secrets that a page put into a link or a form, and drops the
// page claims that say no more than the claim. Personal data stays, since a masked value would make another request.
func (p Prover) storable(ctx context.Context, claim check.Claim) check.Claim {
	// Those that the claim has are the ones that its replay could not fill.
	w := withholder{p.Redactor, slices.Clone(claim.Secrets), map[string]string{}, map[string]string{}}
	claim.Secrets, claim.SealedSecrets = nil, nil
	claim = withTexts(claim, w.text)
	// The address of a secret's page may hold another, which joins the list.
	for done := 0; done < len(w.secrets); {
		page := w.text(w.secrets[done].Page)
		w.secrets[done].Page = page
		done++
	}
	claim.Secrets = w.secrets
	if len(w.written) > 0 && p.Sealer != nil {
		plain, _ := json.Marshal(sealedSecrets{claim.Template.Origin(), w.written}) // Strings always encode.
		// Without the copy, the finding and its proof are still worth having.
		claim.SealedSecrets, _ = p.Sealer.Seal(ctx, plain)
	}
	maps.DeleteFunc(claim.PageClaims, func(_ string, seen check.PageClaim) bool {
		return seen == check.PageClaim{Technique: claim.Technique, Baseline: claim.Baseline}
	})
	return claim
}

// withTexts is Claim.Rewritten for the names of inputs too.
func withTexts(claim check.Claim, edit func(string) string) check.Claim {
	claim = claim.Rewritten(edit)
	claim.Input.Name = edit(claim.Input.Name)
	for i := range claim.Others {
		claim.Others[i].Claim.Input.Name = edit(claim.Others[i].Claim.Input.Name)
	}
	return claim
}

// secretsPage gives the page of the first secret in a stored claim's own request, or "".
func secretsPage(claim check.Claim) string {
	first := secretPlaceholders.FindString(claim.Template.URL + claim.Template.Body)
	secret, _ := check.Find(claim.Secrets, func(s check.Secret) bool { return s.Placeholder == first })
	return secret.Page
}

// asShown gives a claim's route, or the name of its input, as its finding has it.
func asShown(name string) string {
	return cut(secretPlaceholders.ReplaceAllLiteralString(name, pathshape.Variable), 0, maxLine)
}

// unfilled is for the evidence of a replay that sent a placeholder as it was.
func unfilled(text string) string {
	if !strings.Contains(text, "ASSAY_SECRET_") {
		return text
	}
	return secretPlaceholders.ReplaceAllLiteralString(text, outcome.Redacted)
}
