package validate

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

const maxValueBytes = 500

var (
	plainName = regexp.MustCompile(`^[\pL\d_.:\[\] -]{1,100}$`)
	plainText = regexp.MustCompile(`^[\pL\pM\d _.,:@+/!?%€£-]*$`)
	// crafted catches what is an attack although its characters are plain.
	crafted = regexp.MustCompile(`(?i)\.\.|--|%[0-9a-f]{2}|^\W*\d[\d.]*\s+(?:or|and|union|having|order\s+by)\b|\b(?:javascript|data|file|` +
		`gopher|php):|^/(?:etc|proc|sys|dev|var|root)/`)
	// namesHost matches the texts that a server might fetch or write to.
	namesHost = regexp.MustCompile(`(?i)(?://|@)([^/?\s,]*)|\b(\d{1,3}(?:\.\d{1,3}){3}|localhost|[\w.-]+\.(?:com|net|org|io|dev|internal|` +
		`local)\b[\w.-]*)|^([\w.-]+\.[a-z]{2,})[:/]`)
	// pollutes matches a name that would reach a JavaScript object's prototype.
	pollutes = regexp.MustCompile(`__proto__|prototype`)

	hostField       = lexicon.MustList("agent", "host_field")
	hostFieldEnding = lexicon.MustList("agent", "host_field_ending")
	rightsField     = lexicon.MustList("agent", "rights_field")
	proseField      = lexicon.MustList("agent", "prose_field")
)

// Values refuses a template with a value that could do harm. given are the values
// that the user or the application supplied. The error is written for the model.
func Values(t endpoint.Template, given []string) error {
	fields, err := fieldsOf(t)
	if err != nil {
		return err
	}
	for _, f := range fields {
		switch {
		case f.name != "" && !plainName.MatchString(f.name):
			return fmt.Errorf("the field name %.60q is not an ordinary one", f.name)
		case t.MayWrite() && (rightsField.In(f.name) || pollutes.MatchString(f.name)):
			return fmt.Errorf("the field %q could change a user's rights, which only the built-in checks may try, since they undo it", f.name)
		case slices.Contains(given, f.value):
		case strings.Contains(f.value, "{{"):
			return fmt.Errorf("%.60q is no placeholder: a name in {{ }} has only small letters, digits and _", f.value)
		case len(f.value) > maxValueBytes || !plainText.MatchString(f.value) || crafted.MatchString(f.value):
			return fmt.Errorf("the value %.60q is not plain text: use letters, digits and simple punctuation, and leave injection to propose_check",
				f.value)
		case leadsAway(f, t.Origin()):
			return fmt.Errorf("the value %.60q names another host: use one that ends in .invalid", f.value)
		}
	}
	return nil
}

func leadsAway(f field, origin string) bool {
	if f.value == "" || strings.HasPrefix(f.value, origin+"/") {
		return false
	}
	hosts := namesHost.FindAllStringSubmatch(f.value, -1)
	if len(hosts) == 0 && (hostField.In(f.name) || hostFieldEnding.Ends(f.name)) {
		return !strings.HasPrefix(f.value, "/") && !strings.HasSuffix(f.value, ".invalid")
	}
	return slices.ContainsFunc(hosts, func(m []string) bool { return !strings.HasSuffix(strings.ToLower(m[1]+m[2]+m[3]), ".invalid") })
}

// MayLogIn reports whether a request logs in, or holds a password or code that the user did not give.
func MayLogIn(t endpoint.Template) bool {
	return gate.SignsIn(t.Request()) || slices.ContainsFunc(t.Parameters(), func(in endpoint.Input) bool {
		return password.MayHold(in.Name) && !placeholder.IsSecret(t.Value(in))
	})
}

// CanBeProbed reports whether checks may send a request many times, and store it in a proof.
func CanBeProbed(t endpoint.Template) bool {
	return !placeholder.HoldsSecret(t) && !MayLogIn(t) && t.Method != http.MethodDelete
}

// Marked gives a write in which all free text carries the scan's marker.
func Marked(t endpoint.Template, given []string) endpoint.Template {
	for _, in := range t.Parameters() {
		value := t.Value(in)
		isNumber := json.Valid([]byte(value))
		if t.MayWrite() && proseField.Ends(in.Name) && value != "" && !isNumber && !placeholder.In(value) && !slices.Contains(given, value) {
			t = t.Set(in, value+" "+placeholder.Encode("{{"+placeholder.Fresh+"}}"))
		}
	}
	return t
}
