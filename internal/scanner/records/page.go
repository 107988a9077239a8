package records

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// maxListed is the most ids that a list may hold. Of a longer one, nothing is taken to be new.
const maxListed = 3000

var errNoPage = errors.New("the address gives no page")

// page is a reply with the address that gave it.
type page struct {
	address *url.URL
	reply   *endpoint.Response
}

// read gets a page, and follows one redirect. Its error is errNoPage for any status but 200.
func read(ctx context.Context, user User, address string) (page, error) {
	return fetch(ctx, user, endpoint.Request{Method: http.MethodGet, URL: address})
}

func fetch(ctx context.Context, user User, req endpoint.Request) (p page, err error) {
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
		req = endpoint.Request{Method: http.MethodGet, URL: to.String()}
	}
	if p.reply.Status != http.StatusOK {
		return p, errNoPage
	}
	return p, nil
}

func pageOf(t endpoint.Template, reply *endpoint.Response) page {
	address, err := url.Parse(t.URL)
	if err != nil {
		return page{}
	}
	return page{address, reply}
}

// stops reports whether err means that no further request can be sent for now.
func stops(ctx context.Context, err error) bool {
	return err != nil && gate.Interruption(ctx, err) != nil
}

func (p page) shows(marker string) bool {
	return p.reply != nil && bytes.Contains(p.reply.Body, []byte(marker))
}

func (p page) controls(marker string) []endpoint.Template {
	if p.reply == nil || !p.reply.IsHTML() {
		return nil
	}
	return crawl.Controls(p.reply.Text(), p.address, marker)
}

// members gives a DELETE for each of these records of a JSON list.
func (p page) members(ids []string) []endpoint.Template {
	collection := Form{Collection: p.address.Scheme + "://" + p.address.Host + p.address.EscapedPath()}
	deletions := make([]endpoint.Template, len(ids))
	for i, id := range ids {
		deletions[i] = endpoint.Template{Method: http.MethodDelete, URL: collection.addressOf(id)}
	}
	return deletions
}

// list gives the page as a List, or false if it may hold more ids than it shows.
func (p page) list(marker string, late bool) (List, bool) {
	if p.reply == nil {
		return List{}, false
	}
	list := List{URL: p.address.String()}
	if late {
		for _, control := range p.markedControls(marker) {
			for _, r := range referencesOf(control.Template, marker) {
				list.First = append(list.First, r.digest())
			}
		}
	}
	for _, control := range slices.Concat(p.controls(marker), p.members(markedIDs(objectsIn(p.reply), ""))) {
		for _, r := range referencesOf(control, marker) {
			if !slices.Contains(list.First, r.digest()) {
				list.Before = append(list.Before, r.digest())
			}
		}
	}
	slices.Sort(list.Before)
	list.Before = slices.Compact(list.Before)
	return list, len(list.Before) <= maxListed && !p.reply.Truncated
}
