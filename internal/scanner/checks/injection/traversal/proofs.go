package traversal

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
)

const kernelKind = "path-exists"

// folderOf matches a value up to its last slash.
var folderOf = regexp.MustCompile(`^.*/`)

// systemFile gives the file of a claim's technique, and the way to the folder above its own.
func systemFile(claim check.Claim) (_ oracle.SystemFile, lead string, known bool) {
	for platform, leads := range map[string]oracle.Payloads{"unix": payloads.Leads, "windows": payloads.Windows, "java": payloads.Java} {
		if p, found := leads.Find(claim.Technique); found {
			root := ""
			if strings.HasPrefix(claim.Value(), "/") {
				root = "/"
			}
			lead = strings.NewReplacer("FOLDER", folderOf.FindString(claim.Value()), "ROOT", root).Replace(p.Pattern)
			return oracle.SystemFiles[platform], lead, true
		}
	}
	return oracle.SystemFile{}, "", false
}

// slashOf gives the separator that a lead uses.
func slashOf(lead string) string {
	for _, slash := range []string{`\`, "%2f"} {
		if strings.HasSuffix(lead, slash) {
			return slash
		}
	}
	return "/"
}

// withEvidence asks anew whether the input only reads, since it may have changed, and a stored proof may say anything.
func withEvidence(ctx context.Context, env check.Env, claim check.Claim, needed evidence,
	try func(*check.Screening) (check.Attempt, error)) (check.Attempt, error) {
	if _, _, known := systemFile(claim); !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	s, err := check.Screen(ctx, env, claim.Template, claim.Input)
	if err != nil {
		return check.Attempt{}, err
	}
	switch shown, why, err := readingEvidence(ctx, env, s); {
	case err != nil:
		return check.Attempt{}, err
	case shown < needed:
		return oracle.Withheld(ctx, env, claim, "No system file was named, since "+why+".")
	default:
		return try(s)
	}
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	return withEvidence(ctx, env, claim, readsOnly, func(*check.Screening) (check.Attempt, error) { return readSystemFile(ctx, env, claim) })
}

func tryKernelFile(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	return withEvidence(ctx, env, claim, createsNothing, func(s *check.Screening) (check.Attempt, error) {
		return kernelFile(s).Try(ctx, env, claim)
	})
}

// readSystemFile is only for an input that has just been shown to read, and a known technique.
func readSystemFile(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	file, lead, _ := systemFile(claim)
	return readFile(ctx, env, claim, file, lead)
}

func readFile(ctx context.Context, env check.Env, claim check.Claim, file oracle.SystemFile, lead string) (check.Attempt, error) {
	folder := lead + file.Folder + slashOf(lead)
	probe, err := env.Send(ctx, claim.Probe(folder+file.Name))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{
		Probe: probe, Evidence: file.FirstLine.FindString(probe.Reply.Text()), Excerpt: check.EvidenceOnly,
		Detail: "The reply held the start of /" + file.Folder + "/" + file.Name + ", and did not for like names of files that do not exist.",
	}
	if attempt.Evidence == "" {
		return attempt, nil
	}
	// A search for articles about the file would match its words with something between them,
	// or a part of its name. A file system matches neither.
	for _, missing := range []string{folder + file.Folder + slashOf(lead) + file.Name, folder + file.Name[:len(file.Name)-1]} {
		control, err := env.Send(ctx, claim.Probe(missing))
		if err != nil {
			return check.Attempt{}, err
		}
		if file.FirstLine.MatchString(control.Reply.Text()) {
			attempt.Doubt = "The file's first line also shows for a name that does not exist."
			return attempt, nil
		}
		attempt.Control = &control
	}
	attempt.Shown = true
	return attempt, nil
}

// kernelFile is the proof by the one system file that no write can harm: the reply holds its first line, or follows whether it exists.
func kernelFile(s *check.Screening) check.Kind {
	file := oracle.SystemFiles["linux"]
	return check.Kind{Name: kernelKind, Version: 1, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		_, lead, _ := systemFile(claim)
		attempt, err := readFile(ctx, env, claim, file, lead)
		// Code that keeps to its folder may refuse a file outside it in other words than a missing one.
		switch reply := attempt.Probe.Reply; {
		case err != nil || attempt.Evidence != "" || reply.Status >= http.StatusMultipleChoices:
			return attempt, err
		case claim.Input.In == endpoint.Path:
			// A server may resolve the dots of an address itself, and so reach another route.
		case s.ValueMatters && s.Restores(reply):
			attempt, err = oracle.Conditions{For: func(check.Env, check.Claim) (oracle.Comparison, bool) {
				return existence(claim, lead+file.Folder, file.Name), true
			}}.Kind().Try(ctx, env, claim)
		case !s.ValueMatters && fileError.Match(s.Marked.Body) && !fileError.Match(reply.Body):
			attempt, err = opensWithoutError(ctx, env, claim, attempt.Probe, lead+file.Folder, slashOf(lead)+file.Name)
		}
		if attempt.Shown {
			attempt.Variant = "existence"
		}
		return attempt, err
	}}
}

// opensWithoutError is for a baseline value that names no file. The path has just given no error of the file system.
func opensWithoutError(ctx context.Context, env check.Env, claim check.Claim, probe check.Exchange,
	folder, rest string) (check.Attempt, error) {
	control, err := env.Send(ctx, claim.Probe(folder+"-"+rest))
	if err != nil {
		return check.Attempt{}, err
	}
	message := fileError.FindString(control.Reply.Text())
	return check.Attempt{
		Shown: message != "", Probe: probe, Control: &control, Excerpt: check.NoBody,
		Evidence:  "The reply lacks what a missing file gives: " + message,
		Detail:    "The probe names " + folder + rest + ", which exists, and the control a like name that does not. Only that gives an error.",
		CurlLimit: "the evidence is how its reply differs from the control's",
	}, nil
}

// existence compares a path that is equivalent to the file's with one that is not. They have
// one length, the same words and slashes and the same last part, so that only a file system tells them apart.
func existence(claim check.Claim, folder, name string) oracle.Comparison {
	return oracle.Comparison{
		Restores: true, Wording: "The probe names %s, which exists, and the control %s, which does not.",
		Build: func(exists bool) oracle.Condition {
			value := folder + "/-/" + name
			if exists {
				value = folder + "/./" + name
			}
			return oracle.Condition{Request: claim.Probe(value), Value: value, Text: value}
		},
	}
}
