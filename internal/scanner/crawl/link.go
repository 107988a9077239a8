package crawl

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
)

const (
	maxURLLength    = 2048
	maxBodyLength   = 64 << 10
	maxLabelLength  = 80
	maxSegments     = 16
	maxSegmentUses  = 2
	maxLinksPerPage = 20_000
)

var (
	staticFile   = lexicon.MustPattern("surface", "static_file")
	scriptFile   = regexp.MustCompile(`(?i)\.[mc]?js$`)
	styleFile    = regexp.MustCompile(`(?i)\.css$`)
	sessionParam = regexp.MustCompile(`(?i);\w*sess\w*=[^/?;]*`)
	strayPercent = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)
	notASCII     = regexp.MustCompile(`[^\x00-\x7f]+`)
	urlNoise     = strings.NewReplacer("\t", "", "\n", "", "\r", "", " ", "%20")
)

// link is a request as a document states it, before it is resolved and judged.
type link struct {
	// ref may have unknown parts, which variables describe in order as far as they are known.
	ref       string
	variables []variable
	method    string
	// query replaces the reference's own, as a GET form's does.
	query             string
	header            http.Header
	contentType, body string
	label             string
	control           endpoint.Control
	source            Source
	// kind is the attribute that named an asset.
	kind string
	// form is set for a submission, and tokens names the inputs that hold an anti-forgery token.
	form   *form
	tokens []string
	// tokenPage shows those tokens, if the linking document does not.
	tokenPage string
	// call marks what a script or form sends, redirect a Location, and script a script's source.
	call, redirect, script bool
	// invented marks a request whose values are only examples, and prose an address that text mentions.
	invented, prose bool
	// inScript marks a call that was read in a script's source.
	inScript bool
	// submitted marks a form that the browser posted.
	submitted bool
	// withCookies marks a call that worked in the browser, after a script had set a cookie.
	withCookies bool
}

func (l link) isRelative() bool {
	ref, _, _ := strings.Cut(l.ref, "?")
	return !strings.HasPrefix(ref, "/") && !strings.Contains(ref, "://")
}

// resolve follows a reference as a browser would. It gives nil for what is no HTTP address.
func resolve(base *url.URL, ref string) *url.URL {
	ref, _, _ = strings.Cut(urlNoise.Replace(strings.TrimSpace(ref)), "#")
	ref = strayPercent.ReplaceAllStringFunc(sessionParam.ReplaceAllString(ref, ""), func(escape string) string {
		if escape == "%" {
			return "%25"
		}
		return escape
	})
	u, err := base.Parse(storable(ref))
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil
	}
	_, u.Host, _ = strings.Cut(scope.Origin(u), "://")
	u.User, u.Path, u.Fragment, u.ForceQuery = nil, cmp.Or(u.Path, "/"), "", false
	return u
}

// storable escapes the bytes of a reference that is not UTF-8, which JSON would replace in a checkpoint or a proof.
func storable(ref string) string {
	if utf8.ValidString(ref) {
		return ref
	}
	return notASCII.ReplaceAllStringFunc(ref, url.QueryEscape)
}

func (l link) visit(base *url.URL, marker string) (Visit, bool) {
	u := resolve(base, markVariables(l.ref))
	if u == nil || strings.Contains(u.Host, variableMark) || strings.HasPrefix(l.ref, variableMark) {
		return Visit{}, false
	}
	u.RawQuery = cmp.Or(l.query, u.RawQuery)
	v := Visit{Source: l.source, InScript: l.inScript, Kind: l.kind, WithCookies: l.withCookies, Template: endpoint.Template{
		Method: cmp.Or(l.method, http.MethodGet), URL: u.String(), Route: pathshape.Of(u.EscapedPath()), Body: l.body, Header: l.header.Clone(),
		Control: l.control,
	}}
	if v.isTooLong() {
		return v, false
	}
	label := strings.Join(strings.Fields(l.label), " ")
	v.Label = strings.Clone(strings.ToValidUTF8(label[:min(len(label), maxLabelLength)], ""))
	if l.contentType != "" {
		v.Header = http.Header{}
		maps.Copy(v.Header, l.header.Clone())
		v.Header.Set("Content-Type", l.contentType)
	}
	switch isPlain := v.Method == http.MethodGet && v.Source != APIDescription; {
	case isPlain && (l.script || scriptFile.MatchString(u.Path)):
		v.Source, v.Page = Resource, base.String()
	case isPlain && styleFile.MatchString(u.Path):
		v.Source = Resource
	case isPlain && v.Source != Resource && staticFile.MatchString(u.Path) && !strings.Contains(v.URL, variableMark):
		v.Source = Asset
	}
	v.Operation, v.Inputs = v.GraphQLOperation(), v.Parameters()
	v = v.withVariablesFilled(l.variables, marker)
	if l.invented {
		v.Dependencies.IDInputs = append(v.Dependencies.IDInputs, v.idFields()...)
	}
	return v, !isEndless(u.Path)
}

// isEndless recognises the path that a link appending itself builds.
func isEndless(urlPath string) bool {
	segments := strings.FieldsFunc(urlPath, func(r rune) bool { return r == '/' })
	uses := map[string]int{}
	for _, segment := range segments {
		if uses[segment]++; uses[segment] > maxSegmentUses && pathshape.OfValue(segment) != pathshape.Variable {
			return true
		}
	}
	return len(segments) > maxSegments
}
