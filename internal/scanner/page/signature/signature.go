// Package signature reads the embedded tables by which products, services, keys and stack traces are recognised.
package signature

import (
	"regexp"
	"strings"
	"sync"
)

// Signature is one line of a table: "name | context | pattern". Each table says what its context means.
type Signature struct {
	Name, Context string
	Pattern       *regexp.Regexp
}

// Table compiles a table when it is first needed. flags, such as "(?i)", go before each pattern. # begins a comment line.
func Table(text, flags string) func() []Signature {
	return sync.OnceValue(func() (all []Signature) {
		for line := range strings.Lines(text) {
			if parts := strings.SplitN(strings.TrimSpace(line), " | ", 3); len(parts) == 3 && line[0] != '#' {
				all = append(all, Signature{parts[0], parts[1], regexp.MustCompile(flags + parts[2])})
			}
		}
		return all
	})
}
