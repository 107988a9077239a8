package exposure

import (
	"iter"
	"regexp"
	"strings"
)

// keyFormats are of keys that must never reach a browser. Those that are meant
// to, such as publishable keys, keys for maps and a key's id alone, are left out.
// Each pattern's group is the secret. A pattern runs only on text that holds its
// clue, since bundles are large.
var keyFormats = []struct {
	what, clue string
	pattern    *regexp.Regexp
}{
	{"a private key", "PRIVATE KEY", regexp.MustCompile(`-----BEGIN (?:RSA |EC |DSA |OPENSSH )?PRIVATE KEY-----(?:\s|\\[rn])+([A-Za-z0-9+/]{60,})`)},
	{"an AWS secret access key", "AKIA", regexp.MustCompile(`(?i)secret_?(?:access_?)?key["']?\s*[:=]\s*["']?([A-Za-z0-9+/]{40})(?:[^A-Za-z0-9+/]|$)`)},
	{"a live Stripe secret key", "k_live_", regexp.MustCompile(`\b([sr]k_live_[A-Za-z0-9]{24,})`)},
	{"a GitHub token", "gh", regexp.MustCompile(`(gh[pousr]_[A-Za-z0-9]{36})\b`)},
	{"a GitHub token", "github_pat_", regexp.MustCompile(`(github_pat_\w{82})\b`)},
	{"a GitLab token", "glpat-", regexp.MustCompile(`(glpat-[\w-]{20,})`)},
	{"a Slack token", "xox", regexp.MustCompile(`(xox[bp]-\d{8,}-\d{8,}-[A-Za-z0-9-]{24,})`)},
	{"a Slack webhook", "hooks.slack.com", regexp.MustCompile(`hooks\.slack\.com/services/T\w{8,}/B\w{8,}/([A-Za-z0-9]{24})`)},
	{"a SendGrid key", "SG.", regexp.MustCompile(`(SG\.[\w-]{22}\.[\w-]{43})`)},
	{"an npm token", "npm_", regexp.MustCompile(`(npm_[A-Za-z0-9]{36})\b`)},
	{"a Google OAuth client secret", "GOCSPX-", regexp.MustCompile(`(GOCSPX-[\w-]{28})`)},
	{"an OpenAI key", "T3BlbkFJ", regexp.MustCompile(`(sk-[\w-]{20,}T3BlbkFJ[\w-]{20,})`)},
	{"an Anthropic key", "sk-ant-", regexp.MustCompile(`(sk-ant-[a-z]+\d\d-[\w-]{80,})`)},
}

var placeholder = regexp.MustCompile(`(?i)example|sample|your|dummy|xxxxx|000000|123456|abcdef`)

// KeysIn yields what each key is, and the key. Those that documentation makes up are passed over.
func KeysIn(text string) iter.Seq2[string, string] {
	const mostOfFormat = 20
	return func(yield func(string, string) bool) {
		for _, format := range keyFormats {
			if !strings.Contains(text, format.clue) {
				continue
			}
			for _, m := range format.pattern.FindAllStringSubmatch(text, mostOfFormat) {
				if !placeholder.MatchString(m[1]) && !yield(format.what, m[1]) {
					return
				}
			}
		}
	}
}
