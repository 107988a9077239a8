package gate

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/lexicon"
)

// NoteOwn tells the gate the address of a record that this scan created. The scan may then change it.
func (g *Gate) NoteOwn(address string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if place := placeOf(address); place != "" && len(g.activity.Own) < MaxRecords && !slices.Contains(g.activity.Own, place) {
		g.activity.Own = append(slices.Clip(g.activity.Own), place)
	}
}

// ForgetOwn takes back NoteOwn for a record that is gone, since another may get its id.
func (g *Gate) ForgetOwn(address string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	place := placeOf(address)
	g.activity.Own = slices.DeleteFunc(slices.Clone(g.activity.Own), func(own string) bool {
		return own == place || strings.HasPrefix(place, own+"/")
	})
}

// placeOf gives an address without its query and final slash.
func placeOf(address string) string {
	u, err := parseTarget(address)
	if err != nil {
		return ""
	}
	return scope.Origin(u) + strings.TrimSuffix(u.Path, "/")
}

// ownOn gives the paths of the scan's records on an origin.
func (g *Gate) ownOn(origin string) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var paths []string
	for _, place := range g.activity.Own {
		if rest, found := strings.CutPrefix(place, origin); found && strings.HasPrefix(rest, "/") {
			paths = append(paths, rest)
		}
	}
	return paths
}

// actsOnOwn reports whether the request changes or deletes one of the records at these paths, and does nothing else.
// Publishing or sharing one reaches other people, and an unknown verb might.
func (r parsedRequest) actsOnOwn(own []string) bool {
	here := strings.TrimSuffix(r.path, "/")
	i := slices.IndexFunc(own, func(record string) bool { return here == record || path.Dir(here) == record })
	if i < 0 {
		return false
	}
	verbs := r.actions
	if here != own[i] {
		if r.fromEnd(0).isID || !r.last().Has(lexicon.Edit, lexicon.Delete, lexicon.Save) {
			return false
		}
		verbs = append(slices.Clip(verbs), r.last())
	}
	return r.onlyEdits(path.Base(own[i]), verbs)
}

// editsOwn is actsOnOwn for a request that is known to name the scan's record with this id, in whatever place.
func (r parsedRequest) editsOwn(id string) bool {
	verbs := r.actions
	if last := r.last(); path.Base(r.path) != id && !last.Has(lexicon.Edit, lexicon.Save) {
		verbs = append(slices.Clip(verbs), last)
	}
	return r.submits() && !r.says(harms...) && r.onlyEdits(id, verbs)
}

// onlyEdits reports whether verbs and fields say no more than that the record with this id is changed or deleted.
func (r parsedRequest) onlyEdits(id string, verbs []lexicon.Phrase) bool {
	if r.uploads || r.graphQL.mutates {
		return false
	}
	known := []lexicon.Concept{lexicon.Edit, lexicon.Delete, lexicon.Submit, lexicon.Content, lexicon.Filler}
	if r.control.Form {
		verbs = append(slices.Clip(verbs), r.label)
	}
	reachesFurther := func(f field) bool {
		namesOther := isKey(f) && f.value != id
		return namesOther || f.words.Has(lexicon.Password, lexicon.SensitiveField, lexicon.Pay, lexicon.Mail, lexicon.Act)
	}
	if slices.ContainsFunc(verbs, func(verb lexicon.Phrase) bool { return !verb.Only(known...) }) || r.hasField(reachesFurther) {
		return false
	}
	// A record that lost its marker could no longer be found, or told from a user's.
	return !r.submits() || r.uses(http.MethodDelete) || r.says(lexicon.Delete) || r.hasField(isMarked)
}
