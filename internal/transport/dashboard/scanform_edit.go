package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/spec"
)

// scanForm is the fields of a scan, which start from stored settings or from none.
type scanForm struct {
	View           view
	ForApplication bool

	settings scan.Settings
	// presets has the stored values by field.
	presets map[string]string
}

func scanFormOf(c *call, s scan.Settings) scanForm {
	lines := func(items []string) string { return strings.Join(items, "\n") }
	presets := map[string]string{
		"target": s.Target, "mode": string(cmp.Or(s.Mode, spec.Standard)), "type": string(s.Type), "name": s.Name, "project": s.Project,
		"scope.include": lines(s.Scope.Include), "scope.exclude": lines(s.Scope.Exclude), "scope.origins": lines(s.Scope.Origins),
		"instructions": s.Instructions, "writes": string(s.Writes), "allow_writes": lines(s.AllowWrites), "rules": rulesText(s.Rules),
		"checks.include": strings.Join(s.Checks.Include, ", "), "checks.exclude": strings.Join(s.Checks.Exclude, ", "),
		"limits.requests_per_second": lines(textsOf(s.Limits.RequestsPerSecond)), "tls.insecure": lines(textsOf(s.TLS.Insecure)),
		"api_description.url": cmp.Or(s.APIDescription, &scan.SourceSettings{}).URL,
	}
	login := func(prefix string, l scan.LoginSettings) {
		for name, value := range map[string]string{
			"type": string(l.Type), "name": l.Name, "login_url": l.LoginURL, "token_path": l.TokenPath, "token_url": l.TokenURL,
			"scope": l.Scope, "audience": l.Audience, "login_origins": strings.Join(l.LoginOrigins, " "),
		} {
			presets[prefix+"."+name] = value
		}
	}
	login("authentication", *cmp.Or(s.Authentication, &scan.LoginSettings{}))
	for i, user := range s.Identities {
		presets[identityPrefix(i)+".name"], presets[identityPrefix(i)+".role"] = user.Name, string(user.Role)
		login(identityPrefix(i)+".authentication", user.Authentication)
	}
	return scanForm{View: view{call: c}, settings: s, presets: presets}
}

// Field begins one of them. That of a stored secret is empty, and says so.
func (f scanForm) Field(name, label string) Field {
	field := f.View.Field(name, label)
	if preset := f.presets[name]; preset != "" && !field.typed {
		field.values = []string{preset}
	}
	field.Stored = slices.ContainsFunc(f.settings.Sealed, func(sealed string) bool { return strings.HasPrefix(sealed+".", name+".") })
	return field
}

// Users gives the prefixes of the further users' fields.
func (f scanForm) Users() []string {
	prefixes := make([]string, max(formIdentities, min(len(f.settings.Identities)+1, scan.MaxIdentities)))
	for i := range prefixes {
		prefixes[i] = identityPrefix(i)
	}
	return prefixes
}

// Sealed offers the stored secrets for removal.
func (f scanForm) Sealed() []Option {
	return lists.Map(f.settings.Sealed, func(field string) Option {
		if header, is := strings.CutPrefix(field, "headers."); is {
			return Option{field, "Header " + header}
		}
		text := names.Of(strings.ReplaceAll(strings.TrimPrefix(field, "authentication."), ".", "_"))
		for i, user := range f.settings.Identities {
			if own, is := strings.CutPrefix(field, identityPrefix(i)+".authentication."); is {
				text = fmt.Sprintf("%s of %s", names.Of(own), user.Name)
			}
		}
		return Option{field, text}
	})
}

// posted reads the form as an edit. A secret that was left empty stays, and any other field that was emptied is removed.
func (f scanForm) posted(c *call) (scan.Edit, error) {
	r, err := postedScan(c)
	edit := scan.Edit{
		Target: r.Target, Mode: r.Mode, Type: r.Type, Name: r.Name, Application: r.Application, Project: &r.Project, DryRun: r.DryRun,
		Authentication: r.Authentication, Identities: append([]spec.Identity{}, r.Identities...), APIDescription: r.APIDescription,
		Scope: scan.ScopeChange(r.Scope), Instructions: &r.Instructions, Writes: r.Writes, AllowWrites: r.AllowWrites, Limits: r.Limits,
		Checks: scan.ChecksChange{Include: append([]string{}, r.Checks.Include...), Exclude: append([]string{}, r.Checks.Exclude...)},
		TLS:    scan.TLSChange{Insecure: &r.TLS.Insecure, ClientCertPEM: r.TLS.ClientCertPEM, ClientKeyPEM: r.TLS.ClientKeyPEM},
		Rules:  r.Rules, Remove: slices.Clone(c.request.PostForm["remove"]),
	}
	if len(r.Headers) > 0 {
		edit.Headers = r.Headers
	}
	removes := map[string]string{"name": "name", "writes": "writes", "limits.requests_per_second": "limits.requests_per_second",
		"authentication.type": "authentication", "api_description.url": "api_description"}
	if f.ForApplication { // whose own name has that field
		edit.Name = ""
		delete(removes, "name")
	}
	for _, prefix := range append(lists.Map(f.Users(), func(user string) string { return user + "." }), "") {
		for _, name := range []string{"name", "login_url", "token_path", "scope", "audience"} {
			removes[prefix+"authentication."+name] = prefix + "authentication." + name
		}
	}
	for field, removed := range removes {
		if f.presets[field] != "" && c.request.PostForm.Has(field) && c.posted(field) == "" {
			edit.Remove = append(edit.Remove, removed)
		}
	}
	return edit, err
}

// scanFormFrom starts from an earlier scan's settings.
func scanFormFrom(c *call, scanID string) (scanForm, scan.Scan, error) {
	source, err := c.Scans.Get(c.ctx, c.caller, scanID)
	if err != nil {
		return scanForm{}, source, err
	}
	configuration, err := c.Scans.ConfigurationOf(c.ctx, c.caller, scanID)
	if err != nil {
		return scanForm{}, source, err
	}
	form := scanFormOf(c, configuration.Settings())
	form.presets["application"], form.presets["dry_run"] = source.NamedApplication(), strings.Join(textsOf(source.DryRun), "")
	return form, source, nil
}

func showScanEditor(c *call) (reply, error) {
	form, source, err := scanFormFrom(c, c.path("id"))
	return show("scan-new", "Edit and rescan", scanPage{form, source.ID}), err
}

func rescanEdited(c *call) (reply, error) {
	form, source, err := scanFormFrom(c, c.path("id"))
	if err != nil {
		return nil, err
	}
	edit, err := form.posted(c)
	if err != nil {
		return nil, err
	}
	started, err := c.Scans.RescanEdited(c.ctx, c.caller, source.ID, edit)
	return redirect("/scans/" + started.ID), atFormsIdentity(c, err)
}
