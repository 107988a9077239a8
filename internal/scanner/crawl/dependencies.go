package crawl

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
)

const maxKnownIDs = 5000

// Dependencies says what a visit takes from other replies, such as ids.
type Dependencies struct {
	IDInputs []IDInput `json:"wants,omitempty"`
	// Example is the address with made-up ids, which is read if the one with real ids fails.
	Example string `json:"example,omitempty"`
	// Filters are optional parameters with made-up values, which are left out if the reply shows nothing.
	Filters []string `json:"filters,omitempty"`
	// Creator is sent first, to make the record that a deletion then removes.
	Creator *endpoint.Template `json:"creator,omitempty"`
	// Own is set when the visit already names a record that the scan created.
	Own bool `json:"own,omitempty"`
	// Context is set for a script.
	Context ScriptContext `json:"context,omitzero"`
}

// IDInput is an input that takes an id, with the keys that may fill it, best first.
type IDInput struct {
	endpoint.Input
	Keys []string `json:"keys"`
}

// KnownIDs are ids by origin and key: those that the site showed, and those of records that the scan made.
type KnownIDs struct {
	Read    map[string]KnownID `json:"read"`
	Created map[string]KnownID `json:"created"`
}

// KnownID is from the first round that gave one, so that all operations speak of the same record.
type KnownID struct {
	Value string `json:"value"`
	Round int    `json:"round"`
}

// noun gives the kind of record that a visit is about.
func (v Visit) noun() string {
	if _, field, isGraphQL := strings.Cut(v.Operation, " "); isGraphQL {
		return ids.Noun(field)
	}
	return lastNoun(strings.Split(v.Route, "/"))
}

// idFields lists the query and body fields that are named like ids.
func (v Visit) idFields() []IDInput {
	var wants []IDInput
	for _, in := range v.Inputs[:min(len(v.Inputs), maxInputs)] {
		steps := slices.DeleteFunc(endpoint.NameParts(in.Name), func(step string) bool { return step == "variables" })
		if len(steps) == 0 {
			continue
		}
		noun := lastNoun(steps[:len(steps)-1])
		// The id of a record that is being created must be a new one.
		if noun == "" && (!v.creates() || in.In == endpoint.Query) {
			noun = v.noun()
		}
		if keys := ids.ForField(steps[len(steps)-1], noun); keys != nil {
			wants = append(wants, IDInput{in, keys})
		}
	}
	return wants
}

func (k *KnownIDs) learn(visit Visit, found ids.Found, round int) {
	for key, value := range found {
		known := k.Read
		if visit.creates() && strings.HasPrefix(key, visit.noun()+" ") {
			known = k.Created
		}
		key = visit.Origin() + " " + key
		old, isKnown := known[key]
		if (!isKnown && len(known) < maxKnownIDs) || (isKnown && old.Round == round && ids.Before(value, old.Value)) {
			known[key] = KnownID{value, round}
		}
	}
}

// lookUp prefers a record of the scan's own where the visit would change it.
func (k *KnownIDs) lookUp(v Visit, want IDInput) (value string, own bool) {
	changes := v.Method != http.MethodGet && !v.creates() && !strings.HasPrefix(v.Operation, "query")
	ownFirst := changes && v.isAbout(want)
	for _, created := range []bool{ownFirst, !ownFirst} {
		known := k.Read
		if created {
			known = k.Created
		}
		for _, key := range want.Keys {
			if id, found := known[v.Origin()+" "+key]; found {
				return id.Value, created
			}
		}
	}
	return "", false
}

// isAbout reports whether want names the record that the visit acts on, and not its parent.
func (v Visit) isAbout(want IDInput) bool {
	if variables := endpoint.PathInputs(v.Route); len(variables) > 0 && want.In == endpoint.Path {
		return want.Input == variables[len(variables)-1]
	}
	return strings.HasPrefix(want.Keys[0], v.noun()+" ")
}

func (k *KnownIDs) suffice(v Visit) bool {
	return !slices.ContainsFunc(v.Dependencies.IDInputs, func(want IDInput) bool {
		value, _ := k.lookUp(v, want)
		return value == ""
	})
}

// fillIDs fills a visit with the ids known. creators is needed only for deletions.
func (k *KnownIDs) fillIDs(v Visit, creators map[string]Route) Visit {
	example := v.URL
	v = v.withCreator(creators)
	for _, want := range v.Dependencies.IDInputs {
		if value, own := k.lookUp(v, want); value != "" {
			v = v.withID(want, value)
			v.Dependencies.Own = v.Dependencies.Own || (own && v.isAbout(want))
		}
	}
	if v.Method == http.MethodGet && v.URL != example && !v.deletes() {
		v.Dependencies.Example = example
	}
	return v
}

// unfiltered gives the visit's address without its filters.
func (v Visit) unfiltered() string {
	address, query, _ := strings.Cut(v.URL, "?")
	values, _ := url.ParseQuery(query) // The pairs that can be read are enough.
	for _, name := range v.Dependencies.Filters {
		values.Del(name)
	}
	return address + "?" + values.Encode()
}

// withID keeps what surrounds a path's variable, as in {id}.json.
func (v Visit) withID(want IDInput, value string) Visit {
	if i, err := strconv.Atoi(want.Name); err == nil && want.In == endpoint.Path {
		value = strings.Replace(strings.Split(v.Route, "/")[i], pathshape.Variable, value, 1)
	}
	v.Template = v.Set(want.Input, value)
	return v
}
