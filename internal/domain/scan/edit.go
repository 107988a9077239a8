package scan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/target"
	"assay/internal/platform/english"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

// Edit sets those fields of a saved scan that it has, down to single fields of a login. A list is replaced whole.
type Edit struct {
	Target         string               `json:"target,omitempty" doc:"A URL or an IP address. Without a scheme it must answer now, over HTTPS or else HTTP."`
	Mode           spec.Mode            `json:"mode,omitempty" enum:"quick,standard,deep"`
	Type           spec.Type            `json:"type,omitempty" enum:"web,api,network,full"`
	Name           string               `json:"name,omitempty" doc:"Of its scans."`
	Application    string               `json:"application,omitempty" doc:"Refused unless it is the application's name."`
	Project        *string              `json:"project,omitempty"`
	Authentication *spec.Authentication `json:"authentication,omitempty" doc:"Fields that are left out stay, unless the type changes."`
	Identities     []spec.Identity      `json:"identities,omitzero" required:"false" doc:"A user keeps what is left out of the stored one with the same name."`
	APIDescription *spec.APIDescription `json:"api_description,omitempty"`
	Scope          ScopeChange          `json:"scope,omitzero" required:"false"`
	Instructions   *string              `json:"instructions,omitempty" doc:"A line that is sent back as it was shown keeps its masked secrets."`
	Rules          []spec.Rule          `json:"rules,omitzero" required:"false"`
	Writes         spec.Writes          `json:"writes,omitempty" enum:"none,careful,all"`
	AllowWrites    []string             `json:"allow_writes,omitzero" required:"false"`
	DryRun         bool                 `json:"dry_run,omitempty" doc:"Refused: ask for a dry run when starting a scan."`
	Checks         ChecksChange         `json:"checks,omitzero" required:"false"`
	Limits         spec.Limits          `json:"limits,omitzero" required:"false"`
	Headers        map[string]string    `json:"headers,omitzero" required:"false" doc:"Sets these, and keeps the others. An empty object removes all."`
	TLS            TLSChange            `json:"tls,omitzero" required:"false"`
	Webhooks       []WebhookRequest     `json:"webhooks,omitzero" required:"false" doc:"Each needs its secret."`
	Remove         []string             `json:"remove,omitempty" doc:"Stored fields to remove first, such as authentication.totp_secret, headers.X-Pass, authentication or writes."`
}

// TLSChange sets those of a scan's TLS settings that it has.
type TLSChange struct {
	CAPEM         string `json:"ca_pem,omitempty"`
	Insecure      *bool  `json:"insecure,omitempty"`
	ClientCertPEM string `json:"client_cert_pem,omitempty"`
	ClientKeyPEM  string `json:"client_key_pem,omitempty"`
}

// Edit applies an edit to a configuration, or to an empty one. It refuses one that would send a stored secret somewhere new.
func (s Service) Edit(ctx context.Context, caller account.Caller, c Configuration, e Edit) (Configuration, error) {
	before := c.request
	before.DryRun = false
	kept, err := before.without(s.Scanner, e.Remove)
	if err != nil {
		return c, err
	}
	after, err := kept.edited(s.Scanner, e)
	if err == nil {
		err = problem.First(refuseIf(e.DryRun, "dry_run", "cannot be saved: ask for a dry run when starting a scan"),
			after.normalise(), after.checkUsedByType(), s.checkSavedWebhooks(ctx, caller, e.Webhooks))
	}
	if err != nil {
		return c, err
	}
	if err := s.settleTarget(ctx, caller.AccountID, before, kept, &after, e); err != nil {
		return c, err
	}
	return Configuration{after, s.Scanner}, s.checkCeilings(ctx, caller.AccountID, after)
}

// settleTarget checks where an edited request leads, and gives its target a scheme.
func (s Service) settleTarget(ctx context.Context, accountID string, before, kept stored, after *stored, e Edit) error {
	addresses, err := target.ParseAddress("target", after.Target)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(addresses, func(a target.Address) bool { return a.Origin() == before.start().Origin() }); at >= 0 {
		addresses, after.Target = addresses[at:at+1], addresses[at].String()
	}
	// This comes first, since trying an address sends the headers to it.
	for _, address := range addresses {
		trial := *after
		trial.Target = address.String()
		if err := checkCarried(s.Scanner, before, kept, trial, e); err != nil {
			return err
		}
	}
	var authorised Authorisation
	switch {
	case len(addresses) > 1:
		authorised, err = s.chooseAddress(ctx, accountID, ids.New("edit"), *after, false)
	case firstNew(before.visited(), after.visited()) != "":
		authorised, err = s.authorise(ctx, accountID, "", *after, addresses[0])
	default:
		after.Target, after.Scope.Origins = addresses[0].String(), after.originsInScope()[1:]
		return nil
	}
	after.Target, after.Scope.Origins = authorised.Spec.Target, authorised.Spec.Scope.Origins
	return err
}

func (s Service) checkSavedWebhooks(ctx context.Context, caller account.Caller, webhooks []WebhookRequest) error {
	if at := slices.IndexFunc(webhooks, func(w WebhookRequest) bool { return w.Secret == "" }); at >= 0 {
		return problem.Invalid(fmt.Sprintf("webhooks[%d].secret", at), "is required, since no reply would show one that each scan chose")
	}
	_, err := s.draftWebhooks(ctx, caller, webhooks)
	return err
}

// without gives a copy that lacks some fields.
func (r stored) without(scanner Scanner, fields []string) (stored, error) {
	r.retireReplaced(scanner, Overrides{Authentication: &spec.Authentication{}, Identities: []spec.Identity{}, Headers: map[string]string{}})
	r.Identities, r.Headers = slices.Clone(r.Identities), maps.Clone(r.Headers)
	if r.Authentication != nil {
		r.Authentication = new(*r.Authentication)
	}
	if r.APIDescription != nil {
		r.APIDescription = new(*r.APIDescription)
	}
	removable := r.removableFields()
	for _, field := range fields {
		remove, has := removable[field]
		if !has {
			return r, problem.Invalid("remove", "%q is not stored; these are: %s", problem.Excerpt(field),
				cmp.Or(english.List(slices.Sorted(maps.Keys(removable))), "none"))
		}
		remove()
	}
	return r, nil
}

func (r stored) edited(scanner Scanner, e Edit) (stored, error) {
	u := unmasker{hide: r.masker(scanner)}
	o := Overrides{
		Mode: e.Mode, Type: e.Type, Name: u.text("name", e.Name, r.Name, u.hide), Project: e.Project, Writes: e.Writes, Checks: e.Checks,
		Limits: e.Limits, Webhooks: e.Webhooks, AllowWrites: u.lines("allow_writes", e.AllowWrites, r.AllowWrites),
		Scope: ScopeChange{Origins: e.Scope.Origins,
			Include: u.lines("scope.include", e.Scope.Include, r.Scope.Include),
			Exclude: u.lines("scope.exclude", e.Scope.Exclude, r.Scope.Exclude)},
		Headers: mergeHeaders(r.Headers, e.Headers), Rules: u.rules(e.Rules, r.Rules),
		TLS: &spec.TLS{CAPEM: cmp.Or(e.TLS.CAPEM, r.TLS.CAPEM), Insecure: *cmp.Or(e.TLS.Insecure, &r.TLS.Insecure),
			ClientCertPEM: cmp.Or(e.TLS.ClientCertPEM, r.TLS.ClientCertPEM), ClientKeyPEM: cmp.Or(e.TLS.ClientKeyPEM, r.TLS.ClientKeyPEM)},
	}
	if e.Instructions != nil {
		o.Instructions = new(u.instructions(*e.Instructions, r.Instructions))
	}
	if e.Authentication != nil {
		o.Authentication = new(u.login("authentication", *e.Authentication, r.Authentication))
	}
	o.Identities = slices.Clone(e.Identities)
	for i, user := range o.Identities {
		old := r.identityNamed(user.Name)
		o.Identities[i].Role = cmp.Or(user.Role, old.Role)
		o.Identities[i].Authentication = u.login(identityField(i), user.Authentication, &old.Authentication)
	}
	if e.APIDescription != nil {
		o.APIDescription = new(u.description(*e.APIDescription, r.APIDescription))
	}
	address := u.text("target", strings.TrimSpace(e.Target), r.Target, u.hide.target)
	after, err := r.with(scanner, o)
	after.Target = address
	after.retireOnce(scanner)
	return after, problem.First(u.err, err, u.checkStillMasked(after.masker(scanner)))
}

// retireOnce keeps the list of retired credentials from growing with every edit.
func (r *stored) retireOnce(scanner Scanner) {
	all, text := r.Retired, r.repeatable()
	r.Retired = nil
	for _, auth := range all {
		shown := scanner.Redactor(r.credentials(), nil, nil)(text)
		if scanner.Redactor(spec.Scan{Authentication: &auth}, nil, nil)(shown) != shown {
			r.Retired = append(r.Retired, auth)
		}
	}
}

func (r *Request) identityNamed(name string) spec.Identity {
	if at := slices.IndexFunc(r.Identities, func(user spec.Identity) bool { return user.Name == strings.TrimSpace(name) }); at >= 0 {
		return r.Identities[at]
	}
	return spec.Identity{}
}

func mergeHeaders(old, given map[string]string) map[string]string {
	if len(given) == 0 {
		return given
	}
	merged := maps.Clone(given)
	for name, value := range old {
		if !hasHeader(given, name) {
			merged[name] = value
		}
	}
	return merged
}

func hasHeader(headers map[string]string, name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(headers)), func(other string) bool { return strings.EqualFold(other, name) })
}

// Launch queues a scan with a saved configuration, under an application's name. Where a ceiling has fallen since, it runs lower.
func (s Service) Launch(ctx context.Context, caller account.Caller, c Configuration, application string, dryRun bool,
	start Start) (Scan, error) {
	c.request.Application, c.request.DryRun = application, dryRun
	c.request.Name = cmp.Or(c.request.Name, application)
	made, err := s.create(ctx, caller, start, func() (stored, error) { return c.request, nil })
	return made.Scan, err
}

// RescanEdited is Rescan with an edit, which may also correct the target.
func (s Service) RescanEdited(ctx context.Context, caller account.Caller, sourceID string, e Edit) (Scan, error) {
	made, err := s.create(ctx, caller, Start{SourceID: sourceID}, func() (stored, error) {
		source, err := s.ConfigurationOf(ctx, caller, sourceID)
		if err != nil {
			return stored{}, err
		}
		dryRun := e.DryRun
		e.DryRun = false
		edited, err := s.Edit(ctx, caller, source, e)
		edited.request.Application, edited.request.DryRun = e.Application, dryRun
		return edited.request, err
	})
	return made.Scan, err
}
