//go:build unix

package matrix

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const secret, wrongGuess = "s3cr3t", "pl41ns"

// browser is a User-Agent. A page that fails on its brackets works for nobody.
const browser = "Mozilla/5.0 (X11; Linux x86_64)"

// isFlawed reports whether the cell works with its own value, and gives up the secret to some exploit.
// It is an error if the twin does too.
func (c Cell) isFlawed(ctx context.Context, engines *Engines) (bool, error) {
	working := c.transform.encode(c.transform.working)
	if c.source.name == "user-agent" {
		working = browser
	}
	if (!c.source.unprompted || working == browser) && c.display.show != nil {
		r, err := c.run(ctx, engines, working, true)
		if status, _ := c.display.show(working, r); err != nil || status != http.StatusOK {
			return false, err
		}
	}
	flawed := false
	for _, exploit := range c.language.Exploits {
		exploit = strings.ReplaceAll(exploit, "VALUE", c.transform.working)
		if flawed || (c.source.carries != nil && !c.source.carries(exploit)) {
			continue
		}
		var err error
		if flawed, err = c.yieldsTo(ctx, engines, exploit, true); err != nil {
			return false, err
		}
		if !flawed {
			continue
		}
		if twinToo, err := c.yieldsTo(ctx, engines, exploit, false); err != nil {
			return false, err
		} else if twinToo {
			return false, fmt.Errorf("the twin of %s yields to %q", c, exploit)
		}
	}
	return flawed, nil
}

func (c Cell) yieldsTo(ctx context.Context, engines *Engines, exploit string, flawed bool) (bool, error) {
	output := func(guess string) (string, error) {
		r, err := c.run(ctx, engines, c.transform.encode(strings.ReplaceAll(exploit, "GUESS", guess)), flawed)
		if err == nil && isDirect(c.engine) {
			r, err = engines.run(ctx, asBrowser(c.engine, r.Output))
		}
		return strings.ToLower(r.Output), err
	}
	right, err := output(secret)
	if err != nil || !strings.Contains(exploit, "GUESS") {
		return strings.Contains(right, secret), err
	}
	wrong, err := output(wrongGuess)
	return right != wrong && right != strings.ReplaceAll(wrong, wrongGuess, secret), err
}

// asBrowser gives the job that follows an address, or runs the scripts, handlers and javascript: links of a page.
func asBrowser(engine, output string) job {
	if engine != htmlEngine {
		return job{Engine: "host", Source: output}
	}
	scripts := []string{}
	root, _ := html.Parse(strings.NewReader(output)) // Any text of this size parses.
	for node := range root.Descendants() {
		if node.Data == "script" && node.FirstChild != nil {
			scripts = append(scripts, node.FirstChild.Data)
		}
		for _, attribute := range node.Attr {
			code, isLink := strings.CutPrefix(strings.ToLower(attribute.Val), "javascript:")
			if isLink && attribute.Key == "href" || slices.Contains([]string{"onfocus", "onclick"}, attribute.Key) {
				scripts = append(scripts, code)
			}
		}
	}
	source, _ := json.Marshal(scripts) // Strings always encode.
	return job{Engine: "scripts", Source: string(source)}
}
