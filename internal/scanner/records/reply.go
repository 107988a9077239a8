package records

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
)

// addressIn gives the address at which the reply to an addition says that the new record is, or "".
func (f Form) addressIn(req endpoint.Request, resp *endpoint.Response, marker string) string {
	base, err := url.Parse(req.URL)
	if err != nil || resp.Status >= http.StatusBadRequest {
		return ""
	}
	var address string
	if to, err := base.Parse(resp.Header.Get("Location")); err == nil && resp.Header.Get("Location") != "" && to.Host == base.Host {
		address = upToID(to)
	} else if made := markedIDs(objectsIn(resp), marker); len(made) == 1 {
		address = f.addressOf(made[0])
	}
	found := referencesOf(endpoint.Template{URL: address}, marker)
	// An application also leads back to what was added to, which is in another collection.
	if len(found) != 1 || !f.sameKind(found[0]) || !f.isNew(found[0]) {
		return ""
	}
	return address
}

// upToID cuts an address after its last id, as /notes/7/edit is to /notes/7. It gives "" for one with none.
func upToID(u *url.URL) string {
	segments := strings.Split(u.EscapedPath(), "/")
	for end := len(segments); end > 0; end-- {
		if pathshape.IsID(segments[end-1]) {
			return u.Scheme + "://" + u.Host + strings.Join(segments[:end], "/") + finalSlash(u.Path)
		}
	}
	return ""
}

func (f Form) addressOf(id string) string {
	return strings.TrimSuffix(f.Collection, "/") + "/" + url.PathEscape(id) + finalSlash(f.Collection)
}

func finalSlash(address string) string {
	if strings.HasSuffix(address, "/") {
		return "/"
	}
	return ""
}

// object is a JSON object that has an id, with its own texts but not those of the objects in it.
type object struct {
	id    string
	texts []string
}

func objectsIn(resp *endpoint.Response) []object {
	if !strings.Contains(resp.MediaType(), "json") {
		return nil
	}
	// A list or an envelope may hold the records.
	const depth = 3
	return objectsOf(resp.Body, depth)
}

func objectsOf(value json.RawMessage, depth int) []object {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
		own     object
	)
	if depth == 0 || (json.Unmarshal(value, &members) != nil && json.Unmarshal(value, &items) != nil) {
		return nil
	}
	for name, member := range members {
		var text string
		isText := json.Unmarshal(member, &text) == nil
		switch {
		case lexicon.ReadName(name).Is(lexicon.Identifier) && (isText || smallNumber.Match(member)) && (own.id == "" || name == "id"):
			own.id = strings.Trim(string(member), `"`)
		case isText:
			own.texts = append(own.texts, text)
		default:
			items = append(items, member)
		}
	}
	// What a record holds is its parent or its author, and no further record of the list.
	if own.id != "" {
		return []object{own}
	}
	var found []object
	for _, item := range items {
		found = append(found, objectsOf(item, depth-1)...)
	}
	return found
}

func markedIDs(objects []object, marker string) []string {
	var found []string
	for _, o := range objects {
		if strings.Contains(strings.Join(o.texts, " "), marker) {
			found = append(found, o.id)
		}
	}
	return found
}
