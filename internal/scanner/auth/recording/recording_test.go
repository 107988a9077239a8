package recording

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/lists"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
)

// gesturesOf reads "field=text" as a fill, and any other word as a click. The fields pw and pin are masked.
func gesturesOf(words string) []browser.Gesture {
	return lists.Map(strings.Fields(words), func(word string) browser.Gesture {
		name, value, fills := strings.Cut(word, "=")
		if !fills {
			return browser.Gesture{BrowserStep: spec.BrowserStep{Action: spec.StepClick, Selector: name}}
		}
		return browser.Gesture{
			BrowserStep: spec.BrowserStep{Action: spec.StepFill, Selector: name, Value: value}, Masked: name == "pw" || name == "pin",
			Asks: map[string]spec.Credential{"user": spec.CredentialUsername, "otp": spec.CredentialCode}[name],
		}
	})
}

func TestGesturesBecomeStepsWithTheSecretsApart(t *testing.T) {
	for did, want := range map[string]string{
		"user=a user=ann firm=acme pw=g pw=good go":           "username acme password go",
		"user=ann pw=bad go pw=good go":                       "username password go",
		"user=bob next pw=bad go user=ann next pw=good go":    "username next password go",
		"user=bob banner pw=good user=ann go":                 "username banner password go",
		"user=ann pw=good go otp=111111 ok otp=222222 ok":     "username password go code ok",
		"user=ann pw=good go Bestätigung=123456 ok":           "username password go code ok",
		"user=ann pw=good pin=123456 go pet=rex otp=ab-cd ok": "username password secret go secret secret ok",
		"user=ann note=good! again=good pw=good go":           "username secret password password go",
	} {
		login, err := Read(gesturesOf(did))
		got := strings.Join(lists.Map(login.Steps, func(step spec.BrowserStep) string {
			if step.Secret {
				return "secret"
			}
			return cmp.Or(step.Value, string(step.Credential), step.Selector)
		}), " ")
		if err != nil || got != want || login.Username != "ann" || login.Password != "good" {
			t.Errorf("%s gave %s, as %q with %q: %v", did, got, login.Username, login.Password, err)
		}
	}
}

func TestWhatIsNoLoginIsRefused(t *testing.T) {
	for reason, gestures := range map[string][]browser.Gesture{
		"no password": gesturesOf("user=ann pw=x pw= go"),
		"more than":   slices.Concat(gesturesOf("pw=good"), slices.Repeat(gesturesOf("next"), spec.MaxBrowserSteps)),
	} {
		if _, err := Read(gestures); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want %q, got %v", reason, err)
		}
	}
}
