package xss

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/check"
)

// maxEchoes bounds the places in one page that are simulated.
const maxEchoes = 12

// techniquesFor names the techniques that are worth a request, best first. It
// simulates each on the page in hand, as if the echo were not escaped at all,
// so the parser that judges a probe is also what recognises a context.
func techniquesFor(page, marker string) []string {
	// Each round holds one technique for every echo, so that a limit on probes
	// drops further variants before it drops an echo.
	var rounds [][]string
	for _, echo := range anyCase(marker).FindAllStringIndex(page, maxEchoes) {
		for i, name := range techniquesAt(fromLastTag(page[:echo[0]]), upToEndOfScript(page[echo[1]:]), marker) {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], name)
		}
	}
	return check.Distinct(slices.Concat(rounds...))
}

func techniquesAt(before, after, marker string) []string {
	works := func(pattern string) bool { return placeOfCall(before+fill(pattern, marker)+after, marker) != "" }
	var names []string
	for _, t := range payloads.InPlace {
		// A leading backslash only cancels the one that a faulty escape adds.
		if works(strings.TrimPrefix(t.Pattern, `\`)) {
			names = append(names, t.Name)
		}
	}
	// A script element is the one tag that cannot pass for attributes of another.
	exit := slices.IndexFunc(payloads.Exits, func(exit check.Payload) bool { return works(exit.Pattern + "<script>CALL</script>") })
	if exit < 0 {
		return names
	}
	for i, tag := range payloads.Tags {
		names = slices.Insert(names, min(2*i+1, len(names)), payloads.Exits[exit].Name+"/"+tag.Name)
	}
	return names
}

// fromLastTag drops the start of a long page, so that simulating stays cheap.
// That forgets the enclosing elements, which matter only for select and template.
func fromLastTag(before string) string {
	const long = 32 << 10
	if len(before) <= long {
		return before
	}
	tokens := html.NewTokenizer(strings.NewReader(before))
	last := 0
	for offset := 0; ; offset += len(tokens.Raw()) {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return before[last:]
		}
		if kind == html.StartTagToken {
			last = offset
		}
	}
}

var endOfScript = anyCase("</script>")

// upToEndOfScript drops the rest of a long page, which cannot change how the
// text before it is read.
func upToEndOfScript(after string) string {
	const enoughForATag = 8 << 10
	end := min(len(after), enoughForATag)
	if at := endOfScript.FindStringIndex(after); at != nil {
		end = max(end, at[1])
	}
	return after[:end]
}
