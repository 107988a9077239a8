package crawl

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
)

// idsIn gives the ids in a successful reply, but none that is secret or personal.
func (f Fetcher) idsIn(visit Visit, resp *endpoint.Response) ids.Found {
	var found ids.Found
	switch {
	case visit.Source > Guessed || resp.Status >= http.StatusBadRequest:
	case visit.creates():
		found = f.createdIDs(visit, resp)
	case strings.Contains(resp.MediaType(), "json"):
		found = ids.InJSON(resp.Body, visit.noun())
	}
	maps.DeleteFunc(found, func(_, value string) bool { return f.Gate.Redactor().IsPrivate(value) })
	return found
}

// showsNothing reports whether a reply refuses the request's values, or is a list with no record.
func showsNothing(visit Visit, resp *endpoint.Response, found ids.Found) bool {
	if resp.Status == http.StatusBadRequest || resp.Status == http.StatusUnprocessableEntity {
		return true
	}
	return resp.Status == http.StatusOK && found[visit.noun()+" id"] == "" && bytes.Contains(resp.Body, []byte("[]"))
}

// createdIDs gives only the ids that surely name a new record, since it may be deleted.
func (f Fetcher) createdIDs(visit Visit, resp *endpoint.Response) ids.Found {
	noun := visit.noun()
	found := ids.OfOneRecord(resp.Body, noun)
	if u, err := url.Parse(resp.Header.Get("Location")); err == nil && found[noun+" id"] == "" {
		folder, id := path.Split(strings.TrimSuffix(u.Path, "/"))
		isRecord := resp.Status == http.StatusCreated || pathshape.OfValue(id) == pathshape.Variable
		if isRecord && lastNoun(strings.Split(pathshape.Of(folder), "/")) == noun {
			found.Add(noun+" id", id)
		}
	}
	for key, sent := range ids.InJSON([]byte(visit.Body), noun) {
		isMarked := strings.Contains(sent, f.Marker)
		if isMarked && found[key] == "" {
			found.Add(key, sent)
		} else if !isMarked && found[key] == sent && resp.Status != http.StatusCreated {
			// The request may have replaced a record that had this id.
			delete(found, key)
		}
	}
	return found
}
