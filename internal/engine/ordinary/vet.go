package ordinary

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/gate"
	"assay/internal/engine/surface"
)

const maxValueBytes = 500

var (
	plainName = regexp.MustCompile(`^[\pL\d_.:\[\] -]{1,100}$`)
	plainText = regexp.MustCompile(`^[\pL\pM\d _.,:@+/!?%€£-]*$`)
	// crafted catches what is an attack although its characters are plain.
	crafted = regexp.MustCompile(`(?i)\.\.|--|%[0-9a-f]{2}|^\W*\d[\d.]*\s+(?:or|and|union|having|order\s+by)\b|\b(?:javascript|data|file|gopher|php):|^/(?:etc|proc|sys|dev|var|root)/`)
	// namesHost matches the texts that a server might fetch or write to.
	namesHost = regexp.MustCompile(`(?i)(?://|@)([^/?\s,]*)|\b(\d{1,3}(?:\.\d{1,3}){3}|localhost|[\w.-]+\.(?:com|net|org|io|dev|internal|local)\b[\w.-]*)`)
	hostField = regexp.MustCompile(`(?i)ur[li]\W*$|host|domain|server|endpoint|webhook|callback|(?:^|\W|_)ip\W*$`)
	// grantsRights matches the fields whose change to a test user nothing would undo.
	grantsRights  = regexp.MustCompile(`(?i)^(?:.*[\W_])?(?:roles?|(?:is_?)?(?:admin|staff|superuser)|permissions?|privileges?)\W*$|__proto__|prototype`)
	passwordField = regexp.MustCompile(`(?i)passw|passphrase|pwd|(?:^|[^a-z])(?:pass|pw|pin|t?otp)[^a-z]*$`)
	proseField    = regexp.MustCompile(`(?i)(?:^|[\W_])(?:title|subject|comment|message|note|text|body|description|review)s?\W*$`)
	stringLiteral = regexp.MustCompile(`"([^"]*)"`)
)

type field struct{ name, value string }

// Vet refuses a template with a value that could do harm. given are the values
// that the user or the application supplied. The error is written for the model.
func Vet(t surface.Template, given []string) error {
	fields, err := fieldsOf(t)
	if err != nil {
		return err
	}
	for _, f := range fields {
		switch {
		case f.name != "" && !plainName.MatchString(f.name):
			return fmt.Errorf("the field name %.60q is not an ordinary one", f.name)
		case Writes(t) && grantsRights.MatchString(f.name):
			return fmt.Errorf("the field %q could change a user's rights, which only the built-in checks may try, since they undo it", f.name)
		case slices.Contains(given, f.value):
		case len(f.value) > maxValueBytes || !plainText.MatchString(f.value) || crafted.MatchString(f.value):
			return fmt.Errorf("the value %.60q is not plain text: use letters, digits and simple punctuation, and leave injection to propose_check", f.value)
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
	if len(hosts) == 0 && hostField.MatchString(f.name) {
		return !strings.HasPrefix(f.value, "/") && !strings.HasSuffix(f.value, ".invalid")
	}
	return slices.ContainsFunc(hosts, func(m []string) bool { return !strings.HasSuffix(strings.ToLower(m[1]+m[2]), ".invalid") })
}

// MayLogIn reports whether a request logs in, or holds a password or code that the user did not give.
func MayLogIn(t surface.Template) bool {
	return gate.SignsIn(t.Request()) || slices.ContainsFunc(t.Parameters(), func(in surface.Input) bool {
		return passwordField.MatchString(in.Name) && !strings.HasPrefix(t.Value(in), "ASSAY_"+secretPrefix)
	})
}

// CanBeProbed reports whether checks may send a request many times, and store it in a proof.
func CanBeProbed(t surface.Template) bool {
	holdsSecret := slices.ContainsFunc(Placeholders(t), func(name string) bool { return strings.HasPrefix(name, secretPrefix) })
	return !holdsSecret && !MayLogIn(t) && t.Method != http.MethodDelete
}

// Marked gives a write in which all free text carries the scan's marker.
func Marked(t surface.Template, given []string) surface.Template {
	for _, in := range t.Parameters() {
		value := t.Value(in)
		isNumber := json.Valid([]byte(value))
		if Writes(t) && proseField.MatchString(in.Name) && value != "" && !isNumber && !encoded.MatchString(value) && !slices.Contains(given, value) {
			t = t.Set(in, value+" "+encodePlaceholders("{{"+Fresh+"}}"))
		}
	}
	return t
}

// fieldsOf lists every text in a request, repeated names too. A path's segments have no name.
func fieldsOf(t surface.Template) ([]field, error) {
	address, err := url.Parse(t.URL)
	if err != nil {
		return nil, errors.New("the url is malformed")
	}
	var fields []field
	for segment := range strings.SplitSeq(address.Path, "/") {
		fields = append(fields, field{"", segment})
	}
	encodedPairs := address.RawQuery
	if t.Header.Get("Content-Type") == formType {
		encodedPairs += "&" + t.Body
	} else if t.Body != "" {
		fields = append(fields, jsonFields(t)...)
	}
	pairs, err := url.ParseQuery(encodedPairs)
	if err != nil {
		return nil, errors.New("the url's query is malformed")
	}
	for name, values := range pairs {
		for _, value := range values {
			fields = append(fields, field{name, value})
		}
	}
	return fields, nil
}

// jsonFields gives each name and each string of a body. Of a GraphQL document it gives the literals.
func jsonFields(t surface.Template) []field {
	var fields []field
	name, isGraphQL := "", t.GraphQLOperation() != ""
	decoder := json.NewDecoder(strings.NewReader(t.Body))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		text, isText := token.(string)
		switch {
		case !isText:
		case strings.HasPrefix(t.Body[decoder.InputOffset():], ":"):
			name = text
			fields = append(fields, field{name, ""})
		case isGraphQL && name == "query" && !strings.Contains(text, `"""`):
			for _, literal := range stringLiteral.FindAllStringSubmatch(text, -1) {
				fields = append(fields, field{name, literal[1]})
			}
		default:
			fields = append(fields, field{name, text})
		}
	}
	return fields
}
