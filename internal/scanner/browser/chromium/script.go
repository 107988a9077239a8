package chromium

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"assay/internal/scanner/gate/session"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

const (
	bindingName = "__assay"
	// answerTimeout is how long a page may keep its thread to itself. A
	// navigation that waits for its reply holds up answers too.
	answerTimeout = 25 * time.Second
)

//go:embed page/*.js
var pageFiles embed.FS

// pageParts are joined in this order. A new hook is a file in this list: it
// adds to commands what call may ask, and reports to takeReport.
var pageParts = []string{"core", "hooks", "listeners", "storage", "idle", "snapshot", "fields", "labels", "controls",
	"signin", "steps", "gestures", "trace", "sources", "trigger"}

// errNoAnswer says that a command failed in the page, or that its document went away.
var errNoAnswer = errors.New("the page gave no answer")

// pageConfig is Config in page/core.js.
type pageConfig struct {
	Binding string           `json:"binding"`
	Marker  string           `json:"marker"`
	Storage []session.Stored `json:"storage"`
	Bearer  string           `json:"bearer"`
	Origins []string         `json:"origins"`
	pageWords
}

// pageWords are the parts of the lexicon that the page's scripts use.
type pageWords struct {
	Patterns     map[string]string `json:"patterns"`
	MessageKeys  []string          `json:"message_keys"`
	SelectorKeys []string          `json:"selector_keys"`
}

var loadPageWords = sync.OnceValue(func() pageWords {
	words := pageWords{
		Patterns:     map[string]string{},
		MessageKeys:  lexicon.MustList("browser", "message_key").Entries(),
		SelectorKeys: lexicon.MustList("browser", "selector_key").Entries(),
	}
	for _, name := range []string{
		"email_field", "url_field", "phone_field", "postcode_field", "date_field", "number_field", "dismiss", "confirm", "username",
		"not_username", "one_time_code", "other_code", "sign_in", "next_step", "not_next_step", "token_key", "other_token_key",
	} {
		// JavaScript takes the flag apart from the expression.
		words.Patterns[name] = strings.TrimPrefix(lexicon.MustPattern("browser", name).String(), "(?i)")
	}
	return words
})

// pageScript gives the code that runs first in every document.
func pageScript(g *gate.Gate, marker string) (string, error) {
	if marker == "" {
		marker = gate.Marker("")
	}
	config, err := json.Marshal(pageConfig{
		Binding: bindingName, Marker: marker, Origins: g.Scope().Origins(), pageWords: loadPageWords(),
		Storage: append([]session.Stored{}, g.Session().Granted().Storage...), Bearer: g.Session().Bearer(),
	})
	if err != nil {
		return "", err
	}
	var code strings.Builder
	for _, part := range pageParts {
		source, err := pageFiles.ReadFile("page/" + part + ".js")
		if err != nil {
			return "", err
		}
		code.Write(source)
	}
	return fmt.Sprintf("((config) => {\n\"use strict\";\n%s})(%s);", code.String(), config), nil
}

// none is the answer of a command that has none.
type none struct{}

// call runs one of the commands in page/. The page can tamper with the answer.
func call[T any](ctx context.Context, t *tab, name string, args ...any) (answer T, _ error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errUnresponsive)
	defer cancel()
	reply, err := cdp.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:   fmt.Sprintf("window[Symbol.for(%q)](%q, %s)", bindingName, name, encoded),
		AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
		// Listeners that a command sets off must obey the page's policy, through which eval is also traced.
		AllowUnsafeEvalBlockedByCSP: new(false),
	})
	if ctx.Err() != nil {
		return answer, context.Cause(ctx)
	}
	var text string
	threw := err != nil || reply.ExceptionDetails != nil
	if threw || json.Unmarshal(reply.Result.Value, &text) != nil || json.Unmarshal([]byte(text), &answer) != nil {
		return answer, errNoAnswer
	}
	return answer, nil
}

// fatal drops errNoAnswer, after which the job can go on.
func fatal(err error) error {
	if errors.Is(err, errNoAnswer) {
		return nil
	}
	return err
}
