package scan

import (
	"context"
	"slices"
	"strings"

	"assay/internal/platform"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// stored is a request as it is kept, in a sealed blob.
type stored struct {
	Request
	// Retired are credentials that rescans replaced. The target or the instructions may still repeat them.
	Retired []spec.Authentication `json:"retired,omitempty"`
	// OwnWebhooks is set when Webhooks stand in place of those of a source scan.
	OwnWebhooks bool `json:"own_webhooks,omitempty"`

	// overridden says, while overrides are applied, which of the fields that have a ceiling they name.
	overridden map[string]bool
	// uploaded holds the findings of the baseline's parts while the scan is created.
	uploaded []outcome.Replayable
}

func requestBlob(scan Scan) string { return Folder(scan.AccountID, scan.ID) + "/request" }

func (s Service) request(ctx context.Context, scan Scan) (stored, error) {
	return platform.GetDocument[stored](ctx, s.SealedBlobs(scan.AccountID), requestBlob(scan))
}

// redactor masks the request's credentials, those in its instructions too, where a user repeated them in text that is shown.
func (r stored) redactor(scanner Scanner) func(string) string {
	return scanner.Redactor(r.credentials(), scanner.Plan(r.Instructions).Secrets(), nil)
}

// credentials are the parts of the request that can hold one.
func (r stored) credentials() spec.Scan {
	return spec.Scan{Target: r.Target, Authentication: r.Authentication, Identities: r.Identities, Retired: r.Retired, Headers: r.Headers}
}

// repeatable joins the texts that are shown, and that may repeat a credential.
func (r *stored) repeatable() string {
	texts := slices.Concat([]string{r.Target, r.Name, r.Instructions}, r.Scope.Include, r.Scope.Exclude, r.AllowWrites)
	for _, rule := range r.Rules {
		texts = append(texts, ruleText(rule))
	}
	for _, auth := range r.Request.credentials() {
		texts = append(texts, auth.LoginURL, auth.TokenURL)
	}
	if r.APIDescription != nil {
		texts = append(texts, r.APIDescription.URL)
	}
	return strings.Join(texts, "\n")
}

// retire remembers a credential only if the text repeats it, so that the list does not grow with every rescan.
func (r *stored) retire(scanner Scanner, auth spec.Authentication) {
	text := r.repeatable()
	if hide := scanner.Redactor(spec.Scan{Authentication: &auth}, nil, nil); hide(text) != text {
		r.Retired = append(r.Retired, auth)
	}
}

// retireReplaced retires the credentials that overrides replace.
func (r *stored) retireReplaced(scanner Scanner, o Overrides) {
	if o.Authentication != nil && r.Authentication != nil {
		r.retire(scanner, *r.Authentication)
	}
	if o.Identities != nil {
		for _, identity := range r.Identities {
			r.retire(scanner, identity.Authentication)
		}
	}
	for name, value := range r.Headers {
		if o.Headers != nil && o.Headers[name] != value {
			r.retire(scanner, spec.Authentication{Type: spec.AuthHeader, Name: name, Value: value})
		}
	}
}

// replaceInstructions retires the secrets that only the old instructions marked as such.
func (r *stored) replaceInstructions(scanner Scanner, text string) {
	old, kept := scanner.Plan(r.Instructions).Secrets(), scanner.Plan(text).Secrets()
	r.Instructions = text
	for _, secret := range old {
		if !slices.Contains(kept, secret) {
			r.retire(scanner, spec.Authentication{Type: spec.AuthBearer, Token: secret})
		}
	}
}
