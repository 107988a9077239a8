package gate

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/markup"
)

// Larger numbers are times, and larger steps from one id to the next are chance.
const largestID, largestStep = 1_000_000_000, 50

// editorPage is what a reply shows of being an editor's.
type editorPage struct {
	// ids are those in a redirect's address, or in the actions and hidden fields of forms that post.
	ids []recordID
	// prefilled is set when such a form has a text area that holds text.
	prefilled bool
	// lockField is set when a hidden field is named like a lock.
	lockField bool
	// isList is set when several checkboxes share a name, as those that select a table's rows do.
	isList         bool
	scripts, texts []string
}

// recordID is an id with the place where it stands.
type recordID struct {
	place, value string
	// inAddress is set unless it is a hidden field's, where a random value is more likely a token.
	inAddress bool
	// mayBeTime is set when a hidden field has the reply's minute or second.
	mayBeTime bool
}

func readEditor(resp *endpoint.Response) editorPage {
	var page editorPage
	if resp.IsRedirect() {
		page.addAddress(resp.Header.Get("Location"))
		return page
	}
	var posts, inTextArea, inScript bool
	checkboxes := map[string]bool{}
	tokens := html.NewTokenizer(strings.NewReader(resp.Text()))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		attributes := markup.Attributes(token.Attr)
		name, value := attributes.Get("name"), attributes.Get("value")
		switch opens := kind == html.StartTagToken || kind == html.SelfClosingTagToken; {
		case kind == html.TextToken && inScript:
			page.scripts = append(page.scripts, token.Data)
		case kind == html.TextToken:
			page.texts = append(page.texts, token.Data)
			page.prefilled = page.prefilled || (inTextArea && strings.TrimSpace(token.Data) != "")
		case token.Data == "script":
			inScript = opens
		case token.Data == "input" && attributes.Is("type", "checkbox") && name != "":
			page.isList, checkboxes[name] = page.isList || checkboxes[name], true
		case token.Data == "form":
			if posts = opens && attributes.Is("method", http.MethodPost); posts {
				page.addAddress(attributes.Get("action"))
			}
		case token.Data == "textarea":
			inTextArea = opens && posts
		case token.Data == "input" && opens && attributes.Is("type", "hidden"):
			page.ids = append(page.ids, recordID{place: name, value: value, mayBeTime: isClock(value, resp)})
			page.lockField = page.lockField || wordsOf(name+" "+attributes.Get("id")).Has(lexicon.Lock)
		}
	}
	page.ids = idsOfOneRecord(page.ids)
	return page
}

// idsOfOneRecord drops the ids of a list, which has another in the same place of each row.
func idsOfOneRecord(ids []recordID) []recordID {
	first, varies := map[string]string{}, map[string]bool{}
	for _, id := range ids {
		first[id.place] = cmp.Or(first[id.place], id.value)
		varies[id.place] = varies[id.place] || first[id.place] != id.value
	}
	ids = slices.DeleteFunc(ids, func(id recordID) bool { return varies[id.place] || !pathshape.IsID(id.value) })
	const mostIDs = 20
	return slices.Clone(ids[:min(len(ids), mostIDs)])
}

// isClock allows for a page that is written a little before or after its header.
func isClock(value string, resp *endpoint.Response) bool {
	const digits, slack = 2, 4 * time.Second
	sent, err := http.ParseTime(resp.Header.Get("Date"))
	for at := sent.Add(-slack); err == nil && len(value) == digits && !at.After(sent.Add(slack)); at = at.Add(time.Second) {
		if value == at.Format("04") || value == at.Format("05") {
			return true
		}
	}
	return false
}

func (p *editorPage) addAddress(address string) {
	u, err := url.Parse(address)
	if err != nil {
		return
	}
	for i, step := range strings.Split(u.Path, "/") {
		if pathshape.IsID(step) {
			p.ids = append(p.ids, recordID{place: pathshape.Of(u.Path) + strconv.Itoa(i), value: step, inAddress: true})
		}
	}
	for name, values := range u.Query() {
		if pathshape.IsID(values[0]) {
			p.ids = append(p.ids, recordID{place: "?" + name, value: values[0]})
		}
	}
}

// takesLock reports whether the page is an editor that speaks of a lock. opensEditor is set when its address says the first.
func (p editorPage) takesLock(opensEditor bool) bool {
	mentionsLock := func(texts []string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return lexicon.Read(text).Has(lexicon.Lock) })
	}
	switch {
	case !opensEditor && !p.prefilled:
		return false
	case p.lockField:
		return true
	default:
		// A list says which of its rows are locked.
		return !p.isList && (mentionsLock(p.scripts) || opensEditor && p.prefilled && mentionsLock(p.texts))
	}
}

// hasNewID reports whether a second opening of one address named a later record than the first did.
func hasNewID(before, now []recordID, opensEditor bool) bool {
	for _, id := range now {
		i := slices.IndexFunc(before, func(old recordID) bool { return old.place == id.place })
		if i < 0 || before[i].value == id.value || before[i].mayBeTime && id.mayBeTime {
			continue
		}
		earlier, _ := strconv.Atoi(before[i].value)
		later, err := strconv.Atoi(id.value)
		if err == nil && later < largestID && later > earlier && later-earlier <= largestStep {
			return true
		}
		if err != nil && opensEditor && (id.inAddress || wordsOf(id.place).Has(lexicon.Identifier)) {
			return true
		}
	}
	return false
}

// mayRise reports whether a second opening could show that one of the ids is new each time.
func mayRise(ids []recordID, opensEditor bool) bool {
	return slices.ContainsFunc(ids, func(id recordID) bool {
		number, err := strconv.Atoi(id.value)
		return err == nil && number > 0 && number < largestID || err != nil && opensEditor
	})
}

func idsIn(address string) []string {
	return strings.FieldsFunc(address, func(r rune) bool { return strings.ContainsRune("/?&=", r) })
}
