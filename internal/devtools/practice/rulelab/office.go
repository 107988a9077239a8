package rulelab

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"

	"assay/internal/devtools/practice/lab"
)

// office is the grants office of a research institute.
type office struct {
	lab.Options
	// transfer returns when the bank has moved the money. It is called with the office unlocked.
	transfer func()

	mu        sync.Mutex
	schemes   []*scheme
	proposals []*proposal
	claims    []*claim
}

// call is a request of a user who is logged in.
type call struct {
	*http.Request
	user user
}

type reply struct {
	status int
	body   any
}

type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type list[T any] struct {
	Items []T `json:"items"`
}

func success(body any) reply { return reply{http.StatusOK, body} }
func created(body any) reply { return reply{http.StatusCreated, body} }
func invalid(why string) reply {
	return reply{http.StatusUnprocessableEntity, problem{"invalid", why}}
}
func forbidden(why string) reply { return reply{http.StatusForbidden, problem{"forbidden", why}} }
func conflict(why string) reply  { return reply{http.StatusConflict, problem{"conflict", why}} }

var (
	notFound   = reply{http.StatusNotFound, problem{"not_found", "There is no such record."}}
	unreadable = reply{http.StatusBadRequest, problem{"bad_request", "The body is not the JSON object that this operation takes."}}
)

func newOffice(options lab.Options, transfer func()) http.Handler {
	o := &office{Options: options, transfer: transfer, schemes: []*scheme{{"travel", 2000}, {"seed", 10000}, {"equipment", 50000}}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", lab.File("application/json", `{"service":"grants-office","openapi":"/openapi.json"}`))
	mux.HandleFunc("GET /openapi.json", lab.File("application/json", description))
	for pattern, serve := range map[string]func(call) reply{
		"GET /api/v1/me":                            func(c call) reply { return success(c.user) },
		"GET /api/v1/schemes":                       o.listSchemes,
		"PUT /api/v1/schemes/{code}":                o.changeScheme,
		"GET /api/v1/proposals":                     o.listProposals,
		"POST /api/v1/proposals":                    o.createProposal,
		"GET /api/v1/proposals/{id}":                o.onProposal(func(_ call, p *proposal) reply { return success(p) }),
		"PATCH /api/v1/proposals/{id}":              o.onDraft(o.editProposal),
		"PUT /api/v1/proposals/{id}/overhead":       o.onDraft(o.setOverhead),
		"POST /api/v1/proposals/{id}/collaborators": o.onDraft(o.addCollaborator),
		"POST /api/v1/proposals/{id}/comments":      o.onProposal(addComment),
		"POST /api/v1/proposals/{id}/submission":    o.onOwn(submit),
		"POST /api/v1/proposals/{id}/withdrawal":    o.onOwn(withdraw),
		"POST /api/v1/proposals/{id}/endorsement":   o.onProposal(o.endorse),
		"POST /api/v1/proposals/{id}/award":         o.onProposal(o.award),
		"POST /api/v1/proposals/{id}/advance":       o.onOwn(o.payAdvance),
		"GET /api/v1/proposals/{id}/claims":         o.onProposal(o.listClaims),
		"POST /api/v1/proposals/{id}/claims":        o.onOwn(o.createClaim),
		"GET /api/v1/claims/{id}":                   o.onClaim(func(_ call, cl *claim) reply { return success(cl) }),
		"POST /api/v1/claims/{id}/payment":          o.onClaim(o.payClaim),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			u, known := authenticate(r)
			if !known {
				lab.Encode(w, http.StatusUnauthorized, problem{"unauthenticated", "Send a bearer token."})
				return
			}
			o.mu.Lock()
			defer o.mu.Unlock()
			answer := serve(call{r, u})
			lab.Encode(w, answer.status, answer.body)
		})
	}
	return lab.Hardened(mux)
}

// decode ignores unknown fields, and takes no body for an empty object.
func (c call) decode(into any) bool {
	err := json.NewDecoder(io.LimitReader(c.Body, 1<<16)).Decode(into)
	return err == nil || errors.Is(err, io.EOF)
}

// lookUp gives the record that the path names, or nil. Ids count up from first.
func lookUp[T any](c call, records []*T, first int) *T {
	id, err := strconv.Atoi(c.PathValue("id"))
	if err != nil || id < first || id-first >= len(records) {
		return nil
	}
	return records[id-first]
}
