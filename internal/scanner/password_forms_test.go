package scanner

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// asTemplate evaluates a product in double braces, and shows nothing else of a value but its letters.
func asTemplate(value string) string {
	value = regexp.MustCompile(`\{\{(\d+)\*(\d+)\}\}`).ReplaceAllStringFunc(value, func(product string) string {
		left, right, _ := strings.Cut(strings.Trim(product, "{}"), "*")
		a, _ := strconv.Atoi(left)
		b, _ := strconv.Atoi(right)
		return strconv.Itoa(a * b)
	})
	return "<p>" + regexp.MustCompile(`\W`).ReplaceAllString(value, " ") + "</p>"
}

func TestTheOtherFieldsOfAFormWithAPasswordAreTested(t *testing.T) {
	slow.Test(t)
	const page = `<form method=post action=/login><input name=user><input type=password name=p><input name=realm><button>Log in</button></form>
		<form method=post action=/signup><input name=user><input name=first_name><input name=zip pattern="\d{5}">
		<input type=password name=p><input type=password name=p2><button>Sign up</button></form>
		<form method=post action=/profile><input name=user value=anne><input name=email value=anne@shop.example><input name=motto value=Hi>
		<input type=password name=password><input type=password name=password_confirmation><button>Save</button></form>
		<form method=post action=/account><input name=user value=anne><input name=motto value=Hi>
		<input type=password name=password value=old-one><input type=password name=confirm_password value=old-one><button>Save</button></form>
		<form method=post action=/settings><input name=motto value=Hi><input type=password name=p><button>Save</button></form>`
	for writes, want := range map[spec.Writes][]string{
		spec.WritesCareful: {"/login form realm"}, spec.WritesAll: {"/login form realm", "/profile form motto", "/signup form first_name"},
	} {
		var mu sync.Mutex
		taken, guesses := map[string]bool{}, 0
		cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			switch value := r.PostFormValue; {
			case r.Method != http.MethodPost:
				writePage(w, page)
			case r.URL.Path == "/login":
				guesses += min(len(value("p")), 1)
				writePage(w, asTemplate(value("realm")))
			case r.URL.Path == "/signup" && (taken[value("user")] || len(value("zip")) != 5 || value("p") == strings.ToLower(value("p"))):
				w.WriteHeader(http.StatusConflict)
			case r.URL.Path == "/signup":
				taken[value("user")] = true
				writePage(w, asTemplate(value("first_name")))
			case r.URL.Path != "/profile" || value("user") != "anne" || value("email") != "anne@shop.example" ||
				value("password")+value("password_confirmation") != "":
				t.Errorf("%s was sent %s", r.URL.Path, r.PostForm.Encode())
			default:
				writePage(w, asTemplate(value("motto")))
			}
		}))
		cfg.Writes, cfg.Authentication = writes, &spec.Authentication{Type: spec.AuthHeader, Name: "X-Key", Value: "0123456789abcdef"}
		var got []string
		s := scan(t, cfg)
		records := s.Coverage().Records
		isListed := slices.ContainsFunc(records.Left, func(l outcome.Leftover) bool {
			return strings.HasSuffix(l.URL, "/signup") && l.Count == records.Created && strings.HasPrefix(l.Reason, "Accounts")
		})
		if records.Created != len(taken) || isListed != (len(taken) > 0) {
			t.Errorf("under %s: %d accounts were made, and the records are %+v", writes, len(taken), records)
		}
		for _, id := range identities(s.Findings()) {
			if place, found := strings.CutPrefix(id, "template-injection POST "); found {
				got = append(got, place)
			}
		}
		if !slices.Equal(got, want) || guesses > 20 {
			t.Errorf("under %s: found %q, with %d failed logins", writes, got, guesses)
		}
	}
}
