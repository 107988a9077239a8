package xxe

import (
	"context"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
)

var fileKind = check.Kind{Name: "xxe-file", Version: 1, Costly: true, Try: tryFile}

func tryFile(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	file, known := oracle.SystemFiles[claim.Technique]
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	if !oracle.OnlyReads(claim.Template) {
		claim.Technique = nullDevice
		attempt, err := fileOpen.Kind().Try(ctx, env, claim)
		if err == nil && !attempt.Shown {
			attempt.Doubt = "No system file was named, since " + mayWrite + "."
		}
		return attempt, err
	}
	// The control comes first, since a page that keeps values would show the probe's again.
	control, err := send(ctx, env, claim, external(file.URL+env.Marker), env.Marker)
	if err != nil || file.FirstLine.MatchString(control.Reply.Text()) {
		return check.Attempt{Probe: control, Doubt: "The file's first line also shows for a name that does not exist."}, err
	}
	probe, err := send(ctx, env, claim, external(file.URL), env.Marker)
	if err != nil {
		return check.Attempt{}, err
	}
	line := file.FirstLine.FindString(probe.Reply.Text())
	return check.Attempt{
		Shown: line != "", Probe: probe, Control: &control, Evidence: line, Excerpt: check.EvidenceOnly,
		Detail: "The probe declares an entity for " + file.URL +
			", and its reply holds the start of that file. The control names a file that does not exist.",
	}, nil
}

var fetches = oracle.Callbacks{
	Name: "xxe-fetch", Payloads: payloads.Fetches,
	Request: func(env check.Env, claim check.Claim, declarations string, _ bool) (endpoint.Request, bool) {
		return request(env, claim, declarations, env.Marker)
	},
	Detail: "The probe declares an entity at a one-time address of this service, which was then requested. " +
		"The control has such an address in a comment, which was not.",
}
