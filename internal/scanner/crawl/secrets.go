package crawl

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

// Shorter values and segments are words that may equal a weak password by chance.
const (
	shortestSecretValue   = 8
	shortestSecretSegment = 12
	longestHeaderValue    = 256
)

var (
	browsersOwn = lexicon.MustPattern("surface", "browser_header")
	opaqueValue = regexp.MustCompile(`[\w+=-]{24,}`)
)

// withoutCredentials gives the headers of a script's request that a template may
// keep. One for an anti-forgery token stays, emptied, for withHeaderToken to fill.
func withoutCredentials(header http.Header) http.Header {
	kept := http.Header{}
	for name, values := range header {
		switch name, value := http.CanonicalHeaderKey(name), strings.Join(values, ", "); {
		case formtoken.IsHeader(name):
			kept.Set(name, "")
		case len(value) > longestHeaderValue || strings.ContainsAny(value, "\x00\r\n"):
		case name == "Content-Type":
			kept.Set(name, value)
		case name == "Accept" && (value == "*/*" || strings.HasPrefix(value, "text/html")):
		case !redact.IsSecretName(name) && !browsersOwn.MatchString(name) && !opaqueValue.MatchString(value):
			kept.Set(name, value)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

// withoutKeys drops the parameters that the gate fills with a user's key.
func (f Fetcher) withoutKeys(v Visit) Visit {
	if address := f.Gate.WithoutKeys(v.URL); address != v.URL {
		before := v.Parameters()
		v.URL = address
		after := v.Parameters()
		isKey := func(in endpoint.Input) bool { return slices.Contains(before, in) && !slices.Contains(after, in) }
		v.Inputs = slices.DeleteFunc(slices.Clone(v.Inputs), isKey)
	}
	return v
}

// withoutSecrets replaces values that repeat a credential or an e-mail address,
// since templates end up in stored proofs. Names are left alone, and the gate
// has already judged the link as the page wrote it. A secret of the page's own stays,
// since the request may need it, and the redactor keeps its origin for those proofs.
func (f Fetcher) withoutSecrets(v Visit) Visit {
	redactor := f.Gate.Redactor()
	v = f.withoutKeys(v)
	valueOf := v.Values()
	for _, in := range v.Inputs {
		switch value := valueOf(in); {
		case len(value) < shortestSecretValue:
		case redactor.Secrets(value) != value, redact.WebToken.MatchString(value):
			v.Template = v.Set(in, f.Marker)
			valueOf = v.Values()
		case strings.Contains(value, "@") && redactor.IsPrivate(value):
			v.Template = v.Set(in, fill("email", "", f.Marker))
			valueOf = v.Values()
		}
	}
	for segment := range strings.SplitSeq(v.Path(), "/") {
		if len(segment) >= shortestSecretSegment && redactor.Secrets(segment) == outcome.Redacted {
			v.URL = strings.Replace(v.URL, segment, f.Marker, 1)
			// The marker differs from scan to scan, and a route must not.
			v.Route = pathshape.Of(strings.ReplaceAll(v.Path(), f.Marker, "0"))
		}
	}
	for name := range v.Header {
		if value := v.Header.Get(name); name != "Content-Type" && redactor.IsPrivate(value) {
			v.Header = v.Header.Clone()
			v.Header.Del(name)
		}
	}
	keepSecrets(redactor, v.Template)
	v.Label = redactor.Text(v.Label)
	v.Page, _, _ = strings.Cut(v.Page, "?")
	return v
}

func keepSecrets(redactor *redact.Redactor, t endpoint.Template) {
	redactor.Keep(t.URL, t.Body)
	for name := range t.Header {
		redactor.Keep(name + ": " + t.Header.Get(name))
	}
	valueOf := t.Values()
	for _, in := range t.Inputs[:min(len(t.Inputs), maxInputs)] {
		if redact.MayBeSecretName(in.Field()) {
			redactor.KeepField(in.Field(), valueOf(in))
		}
	}
}
