package records

import (
	"hash/fnv"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
)

// reference is a record's id as a request names it.
type reference struct {
	// place is the path up to the id, or the path and the name of the parameter that holds it.
	place, id string
	input     endpoint.Input
	// nouns are the request's words for the kind of record.
	nouns []string
}

func (r reference) digest() uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(r.place + "\x00" + r.id)) // Writing to a hash cannot fail.
	return h.Sum64()
}

// smallNumber leaves out times, and most tokens that are made of digits.
var smallNumber = regexp.MustCompile(`^\d{1,9}$`)

// referencesOf gives the last id of a request's path or, if that has none, those of its parameters.
func referencesOf(t endpoint.Template, marker string) []reference {
	segments := strings.Split(t.Path(), "/")
	for i, segment := range slices.Backward(segments) {
		if pathshape.IsID(segment) || strings.Contains(segment, marker) {
			place := strings.Join(segments[:i], "/")
			in := endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(i)}
			return []reference{{place: t.Origin() + pathshape.Of(place), id: segment, input: in, nouns: nounsIn(path.Base(place))}}
		}
	}
	var found []reference
	for _, in := range t.Parameters() {
		name, value := lexicon.ReadName(in.Name), t.Value(in)
		isID := smallNumber.MatchString(value) || name.Has(lexicon.Identifier) && pathshape.IsID(value)
		if isID && !name.Has(lexicon.Token, lexicon.PageField, lexicon.ActionField) {
			nouns := slices.Concat(nounsIn(path.Base(t.Path())), nounsIn(in.Name))
			found = append(found, reference{place: t.Origin() + "?" + in.Name, id: value, input: in, nouns: nouns})
		}
	}
	return found
}

// nounsIn gives the words of a name that are no verb, in a form that singular and plural share.
func nounsIn(name string) []string {
	var nouns []string
	for word := range strings.FieldsSeq(lexicon.ReadName(name).String()) {
		known := lexicon.ReadName(word)
		isVerb := known.Is(lexicon.Add, lexicon.Submit, lexicon.Edit, lexicon.Delete, lexicon.View, lexicon.Identifier)
		if noun := ids.Noun(word); !isVerb && !known.Only(lexicon.Filler) && len(noun) > 1 {
			nouns = append(nouns, noun)
		}
	}
	return nouns
}

// nounsOf gives a creating request's words for what it creates. A script may be named for the
// parent too, as comments-post.php is, so of a name's words only the first that is known counts.
func nounsOf(req endpoint.Request, collection *url.URL) []string {
	name := path.Base(collection.Path)
	if pathshape.IsID(name) {
		name = req.Label
	}
	nouns := nounsIn(name)
	if m, known := lexicon.ReadName(name).Find(lexicon.Content); known && len(nouns) > 1 {
		return nounsIn(m.Entry)
	}
	return nouns
}

// parentsOf gives every id that a creating request, or its page, names.
func parentsOf(req endpoint.Request) []string {
	t := endpoint.Template{URL: req.URL, Header: req.Header, Body: string(req.Body)}
	var found []string
	for _, named := range []endpoint.Template{t, {URL: req.Control.Page}} {
		values := strings.Split(named.Path(), "/")
		for _, in := range named.Parameters() {
			values = append(values, named.Value(in))
		}
		found = append(found, slices.DeleteFunc(values, func(value string) bool { return !pathshape.IsID(value) })...)
	}
	return found
}

// sameKind reports whether a reference is to the kind of record that the form creates.
func (f Form) sameKind(r reference) bool {
	return slices.ContainsFunc(r.nouns, func(noun string) bool { return slices.Contains(f.Nouns, noun) })
}

// isNew reports whether a reference is to none of the records that were there before the form's own.
func (f Form) isNew(r reference) bool {
	digest := r.digest()
	if slices.ContainsFunc(f.Lists, func(l List) bool { _, found := slices.BinarySearch(l.Before, digest); return found }) {
		return false
	}
	// A parent may come into view only now, as a thread does that has a new reply.
	// The form's own address ends in the parent's id when a post takes its comments itself.
	return !slices.Contains(f.Parents, r.id) || f.sameKind(r) && path.Base(f.Collection) != r.id
}
