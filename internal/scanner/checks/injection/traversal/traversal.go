// Package traversal finds inputs that name a file outside its folder. It asks
// only for files that every system has and that hold no secret, and keeps only
// their first line. It names them only to an input that is shown to read.
package traversal

import (
	"context"
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

//go:embed advice
var advice embed.FS

const id = "path-traversal"

// Check finds path traversal and local file inclusion.
func Check() check.Check {
	return check.Check{ID: id, Class: "path_traversal", Advice: advice, Input: check.ReadsReplies(search), Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

var unixFile, windowsFile = oracle.SystemFiles["unix"], oracle.SystemFiles["windows"]

// depth is more folders than an application is likely to be nested in.
const depth = 12

type technique struct {
	name string
	file oracle.SystemFile
	// lead goes before the file's folder, and slash between that and its name.
	lead, slash string
	// keepsFolder starts from the folder of the baseline value, which may be required.
	keepsFolder bool
	// from is the shallowest mode that tries the technique.
	from spec.Mode
}

var techniques = []technique{
	{name: "relative", file: unixFile, lead: strings.Repeat("../", depth), slash: "/", from: spec.Quick},
	{name: "absolute", file: unixFile, lead: "/", slash: "/", from: spec.Quick},
	{name: "nested", file: unixFile, lead: strings.Repeat("....//", depth), slash: "/", from: spec.Quick},
	{name: "from-folder", file: unixFile, lead: strings.Repeat("../", depth), slash: "/", keepsFolder: true, from: spec.Quick},
	{name: "windows", file: windowsFile, lead: strings.Repeat(`..\`, depth), slash: `\`, from: spec.Quick},
	{name: "file-url", file: unixFile, lead: "file:///", slash: "/", from: spec.Standard},
	{name: "encoded", file: unixFile, lead: strings.Repeat("%2e%2e%2f", depth), slash: "%2f", from: spec.Deep},
	{name: "windows-absolute", file: windowsFile, lead: `C:\`, slash: `\`, from: spec.Deep},
}

var (
	fileName  = lexicon.MustPattern("checks", "file_parameter")
	fileValue = regexp.MustCompile(`[/\\]|\.[A-Za-z][A-Za-z0-9]{1,4}$`)
)

func namesFile(input endpoint.Input) bool {
	return slices.ContainsFunc(lexicon.Words(input.Name), fileName.MatchString)
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	input, value := s.Claim.Input, s.Claim.Value()
	likeFile := (namesFile(input) && !oracle.IsNumber(value)) || fileValue.MatchString(value)
	hinted := likeFile && !input.IsCommonHeader() && !input.IsName() && (input.In != endpoint.Cookie || !s.Inert())
	var names []string
	for _, t := range techniques {
		inMode := slices.Index(spec.Modes, t.from) <= slices.Index(spec.Modes, env.Mode)
		if inMode && (!t.keepsFolder || strings.Contains(value, "/")) {
			names = append(names, t.name)
		}
	}
	switch {
	case oracle.SeemsUnread(s, env.Mode):
		return nil, nil
	case s.Claim.Template.SignIn && (!namesFile(input) || strings.Contains(value, env.Marker)):
		return nil, oracle.OnLogin
	}
	why, err := whyNotAReader(ctx, env, s)
	switch {
	case err != nil:
		return nil, err
	case why == "":
		shown := kind()
		shown.Try = readFile
		return check.FirstShown(ctx, env, id, shown, s.Claim, names)
	case s.Baseline.IsRedirect() && !namesFile(input) && path.Ext(value) == "":
		// The path is an address to go to.
		return nil, nil
	case s.ValueMatters && !s.Claim.Template.SignIn:
		if hinted, err = takesPaths(ctx, env, s); err != nil {
			return nil, err
		}
	}
	if hinted {
		return nil, oracle.NoSystemFile(why)
	}
	return nil, nil
}

// try asks anew whether the input only reads, since it may have changed, and a stored proof may say anything.
func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if !slices.ContainsFunc(techniques, func(t technique) bool { return t.name == claim.Technique }) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	s, err := check.Screen(ctx, env, claim.Template, claim.Input)
	if err != nil {
		return check.Attempt{}, err
	}
	why, err := whyNotAReader(ctx, env, s)
	switch {
	case err != nil:
		return check.Attempt{}, err
	case why != "":
		return oracle.Withheld(ctx, env, claim, "No system file was named, since "+why+".")
	default:
		return readFile(ctx, env, claim)
	}
}

// readFile is only for an input that has just been shown to read, and a known technique.
func readFile(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	i := slices.IndexFunc(techniques, func(t technique) bool { return t.name == claim.Technique })
	t, lead := techniques[i], techniques[i].lead
	if value := claim.Value(); t.keepsFolder {
		lead = value[:strings.LastIndexByte(value, '/')+1] + lead
	}
	name := lead + t.file.Folder + t.slash + t.file.Name
	probe, err := env.Send(ctx, claim.Probe(name))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{
		Probe: probe, Evidence: t.file.FirstLine.FindString(probe.Reply.Text()), Excerpt: check.EvidenceOnly,
		Detail: "The reply held the start of /" + t.file.Folder + "/" + t.file.Name + ", and did not for like names of files that do not exist.",
	}
	if attempt.Evidence == "" {
		return attempt, nil
	}
	// A search for articles about the file would match its words in another order,
	// or a part of its name. A file system matches neither.
	for _, missing := range []string{lead + t.file.Name + t.slash + t.file.Folder, name[:len(name)-1]} {
		control, err := env.Send(ctx, claim.Probe(missing))
		if err != nil {
			return check.Attempt{}, err
		}
		if t.file.FirstLine.MatchString(control.Reply.Text()) {
			attempt.Doubt = "The file's first line also shows for a name that does not exist."
			return attempt, nil
		}
		attempt.Control = &control
	}
	attempt.Shown = true
	return attempt, nil
}
