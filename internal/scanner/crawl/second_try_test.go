package crawl

import (
	"context"
	"slices"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/health"
)

// lateRig answers too late as often as its table says for an address.
type lateRig struct {
	*rig
	late map[string]int
}

func (l lateRig) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	if l.late[req.URL]--; l.late[req.URL] >= 0 {
		return nil, health.ErrLate
	}
	return l.rig.Send(ctx, req)
}

func TestAPageThatAnsweredTooLateIsTriedOnceMore(t *testing.T) {
	r := newRig(t, spec.WritesCareful, pages(map[string]string{
		"/": `<a href=/busy>.</a><a href=/stuck>.</a>`, "/busy": `<a href=/behind>.</a>`, "/stuck": "late", "/behind": "page",
	}))
	r.Sender = lateRig{r, map[string]int{origin + "/busy": 1, origin + "/stuck": 2}}
	state := r.crawl(t)
	if wantTested(t, state, "GET /", "GET /busy", "GET /behind"); !slices.Equal(state.Notes.Unanswered, []string{"/stuck"}) {
		t.Errorf("unanswered: %q", state.Notes.Unanswered)
	}
}

func TestAScreenThatTheCrawlHadNoTimeForIsLeftToBeTraced(t *testing.T) {
	job := Visit{Template: endpoint.Template{Method: "GET", URL: origin + "/"}, Browse: true, Job: Job{Fragment: "/search", Shell: true}}
	state := NewState(LimitsFor(spec.Quick), []Visit{job})
	state.Abandon("no time")
	if notes := state.Notes; !slices.Equal(notes.ClientRoutes, []string{origin + "/#/search"}) || len(notes.Shells) != 1 {
		t.Errorf("notes %+v", notes)
	}
}
