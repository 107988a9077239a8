package crawl

import (
	"context"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

const noOwnRecord = "the scan could not create a record of its own to delete"

func (v Visit) deletes() bool {
	return v.Method == http.MethodDelete || v.mutates(lexicon.Delete) ||
		lexicon.ReadName(v.Label).Edges().Has(lexicon.Delete) || lexicon.ReadName(path.Base(v.Route)).Starts(lexicon.Delete)
}

// Deletes reports whether the route removes a record, or asks whether to.
func (r Route) Deletes() bool { return r.visit().deletes() }

// mutates reports whether the visit is a GraphQL mutation whose name begins with the concept.
func (v Visit) mutates(concept lexicon.Concept) bool {
	name, isMutation := strings.CutPrefix(v.Operation, "mutation ")
	return isMutation && lexicon.ReadName(name).Starts(concept)
}

func (v Visit) creates() bool {
	if v.Operation != "" {
		return v.mutates(lexicon.Add)
	}
	last := path.Base(v.Route)
	otherVerb := lexicon.ReadName(last).Starts(lexicon.Search, lexicon.View, lexicon.Edit)
	return v.Method == http.MethodPost && !strings.Contains(last, pathshape.Variable) && !otherVerb && !v.deletes()
}

// creators gives the requests that make records, by origin and noun.
func (s *State) creators() map[string]Route {
	best := map[string]Route{}
	for _, key := range slices.Sorted(maps.Keys(s.Routes)) {
		route := s.Routes[key]
		visit := route.visit()
		if status := route.Baseline.Status; !visit.creates() || status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
			continue
		}
		kind := route.Origin() + " " + visit.noun()
		if old, known := best[kind]; !known || compareRoutes(route, old) < 0 {
			best[kind] = route
		}
	}
	return best
}

// withCreator makes a deletion aim at a new record, if the site can create one
// of that kind. That holds too for a deletion that came with a real id.
func (v Visit) withCreator(creators map[string]Route) Visit {
	noun := v.noun()
	if at := strings.LastIndex(v.Route, pathshape.Variable); at >= 0 {
		noun = lastNoun(strings.Split(v.Route[:at], "/"))
	}
	creator, found := creators[v.Origin()+" "+noun]
	if !found || (v.Method != http.MethodDelete && !v.mutates(lexicon.Delete)) {
		return v
	}
	if len(v.Dependencies.IDInputs) == 0 {
		v.Dependencies.IDInputs = v.idFields()
		if variables := endpoint.PathInputs(v.Route); len(variables) > 0 {
			v.Dependencies.IDInputs = []IDInput{{variables[len(variables)-1], ids.ForVariable("", noun)}}
		}
	}
	if slices.ContainsFunc(v.Dependencies.IDInputs, v.isAbout) {
		v.Dependencies.Creator = &creator.Template
	}
	return v
}

// withOwnRecord creates the record that a deletion is to remove. One that the
// scan made earlier serves only if that fails, since other templates name it.
func (f Fetcher) withOwnRecord(ctx context.Context, visit Visit) (Visit, error) {
	creator := Visit{Template: *visit.Dependencies.Creator, Operation: visit.Dependencies.Creator.GraphQLOperation()}
	resp, err := f.Sender.Send(ctx, creator.Request())
	if err != nil {
		return visit, gate.Interruption(ctx, err)
	}
	created := f.idsIn(creator, resp)
	for _, want := range visit.Dependencies.IDInputs {
		if i := slices.IndexFunc(want.Keys, func(key string) bool { return created[key] != "" }); i >= 0 && visit.isAbout(want) {
			visit = visit.withID(want, created[want.Keys[i]])
			visit.Dependencies.Own = true
		}
	}
	return visit, nil
}
