package records

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"assay/internal/engine/crawl"
	"assay/internal/engine/gate"
	"assay/internal/engine/lexicon"
	"assay/internal/engine/surface"
)

// maxListed is the most ids that a list may hold. Of a longer one, nothing is taken to be new.
const maxListed = 3000

var errNoPage = errors.New("the address gives no page")

// page is a reply with the address that gave it.
type page struct {
	address *url.URL
	reply   *gate.Response
}

// read gets a page, and follows one redirect. Its error is errNoPage for any status but 200.
func read(ctx context.Context, user User, address string) (page, error) {
	return fetch(ctx, user, gate.Request{Method: http.MethodGet, URL: address})
}

func fetch(ctx context.Context, user User, req gate.Request) (p page, err error) {
	for range 2 {
		if p.address, err = url.Parse(req.URL); err != nil {
			return page{}, err
		}
		if refusal := user.Gate.Refusal(req); refusal != nil {
			return page{}, refusal
		}
		if p.reply, err = user.Sender.Send(ctx, req); err != nil {
			return page{}, err
		}
		to, err := p.address.Parse(p.reply.Header.Get("Location"))
		if !p.reply.IsRedirect() || err != nil {
			break
		}
		req = gate.Request{Method: http.MethodGet, URL: to.String()}
	}
	if p.reply.Status != http.StatusOK {
		return p, errNoPage
	}
	return p, nil
}

func pageOf(t surface.Template, reply *gate.Response) page {
	address, err := url.Parse(t.URL)
	if err != nil {
		return page{}
	}
	return page{address, reply}
}

// stops reports whether err means that no further request can be sent for now.
func stops(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, gate.ErrBudgetSpent))
}

func (p page) shows(marker string) bool {
	return p.reply != nil && bytes.Contains(p.reply.Body, []byte(marker))
}

func (p page) controls(marker string) []surface.Template {
	if p.reply == nil || !p.reply.IsHTML() {
		return nil
	}
	return crawl.Controls(p.reply.Text(), p.address, marker)
}

// members gives a DELETE for each of these records of a JSON list.
func (p page) members(ids []string) []surface.Template {
	collection := Form{Collection: p.address.Scheme + "://" + p.address.Host + p.address.EscapedPath()}
	deletions := make([]surface.Template, len(ids))
	for i, id := range ids {
		deletions[i] = surface.Template{Method: http.MethodDelete, URL: collection.addressOf(id)}
	}
	return deletions
}

// digests gives those of all the page's references, sorted, or false if it may have more.
func (p page) digests(marker string) ([]uint64, bool) {
	if p.reply == nil {
		return nil, false
	}
	var all []uint64
	for _, control := range slices.Concat(p.controls(marker), p.members(markedIDs(objectsIn(p.reply), ""))) {
		for _, r := range referencesOf(control, marker) {
			all = append(all, r.digest())
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	return all, len(all) <= maxListed && !p.reply.Truncated
}

// markedControls gives the links and buttons of the page's entries that show the marker.
func (p page) markedControls(marker string) []surface.Template {
	if !p.reply.IsHTML() {
		return p.members(markedIDs(objectsIn(p.reply), marker))
	}
	root, err := html.Parse(strings.NewReader(p.reply.Text()))
	if err != nil {
		return nil
	}
	marked := map[*html.Node]bool{}
	for node := range root.Descendants() {
		if node.Type == html.TextNode && strings.Contains(node.Data, marker) {
			for ancestor := range node.Ancestors() {
				marked[ancestor] = true
			}
		}
	}
	var controls []surface.Template
	for node := range root.Descendants() {
		if !isControl(node) || !marked[entryOf(node, marked)] {
			continue
		}
		var markup strings.Builder
		if html.Render(&markup, node) == nil {
			controls = append(controls, crawl.Controls(markup.String(), p.address, marker)...)
		}
	}
	return controls
}

func isEntry(node *html.Node) bool {
	return node.Type == html.ElementNode && slices.Contains([]string{"tr", "li", "article"}, node.Data)
}

// isControl leaves out a form that holds a whole list, since its buttons are those of every entry.
func isControl(node *html.Node) bool {
	deletes := slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return strings.HasSuffix(a.Key, "hx-delete") })
	if node.Type != html.ElementNode || (node.Data != "a" && node.Data != "form" && !deletes) {
		return false
	}
	buttons := 0
	for inner := range node.Descendants() {
		if isEntry(inner) {
			return false
		} else if inner.Type == html.ElementNode && inner.Data == "button" {
			buttons++
		}
	}
	return buttons <= 1
}

// entryOf gives the element that holds the record which a control belongs to: its row or
// list item, or else the nearest one that has any text besides the labels of controls.
func entryOf(control *html.Node, marked map[*html.Node]bool) *html.Node {
	var nearest *html.Node
	for node := control; node != nil; node = node.Parent {
		if nearest == nil && (marked[node] || hasContent(node)) {
			nearest = node
		}
		// A list item may be one of a record's menu, and an article may hold many records.
		if isEntry(node) && nearest != nil && !holdsSiblingsOf(node, nearest) {
			return node
		}
	}
	return nearest
}

// holdsSiblingsOf reports whether, on the way from inner up to entry, an element is one of several alike.
func holdsSiblingsOf(entry, inner *html.Node) bool {
	for node := inner; node != entry; node = node.Parent {
		for sibling := range node.Parent.ChildNodes() {
			isPart := slices.Contains([]string{"td", "th", "span", "a"}, node.Data)
			if sibling != node && !isPart && sibling.Type == html.ElementNode && sibling.Data == node.Data && classOf(sibling) == classOf(node) {
				return true
			}
		}
	}
	return false
}

func classOf(node *html.Node) string {
	if i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "class" }); i >= 0 {
		return node.Attr[i].Val
	}
	return ""
}

func hasContent(element *html.Node) bool {
	for node := range element.Descendants() {
		if node.Type != html.TextNode || !strings.ContainsFunc(node.Data, unicode.IsLetter) {
			continue
		}
		if !lexicon.ReadName(node.Data).Is(lexicon.Edit, lexicon.Delete, lexicon.View, lexicon.ViewLast, lexicon.Remark, lexicon.Dispose) {
			return true
		}
	}
	return false
}
