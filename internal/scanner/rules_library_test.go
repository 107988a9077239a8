package scanner

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// library lends books. Its flawed twin breaks one rule of each kind that the shop lacks.
type library struct {
	flawed atomic.Bool
	mu     sync.Mutex
	loans  []*loan
	// racing counts the requests that have passed a loan's check and not yet acted.
	racing sync.Map
}

type loanRequest struct {
	Days, Amount, Copies int
	Status               string
}

type loan struct {
	ID       int      `json:"id"`
	Status   string   `json:"status"`
	Copies   int      `json:"copies"`
	Days     int      `json:"days"`
	Renewals []string `json:"renewals"`
	Fine     int      `json:"fine"`
	Deposit  int      `json:"deposit"`
	Refunded int      `json:"refunded"`
	Credit   int      `json:"credit"`
	Touched  int      `json:"touched"`
	Asked    struct {
		Days   int    `json:"days"`
		Status string `json:"status"`
	} `json:"asked"`

	owner   string
	stamped bool
}

const (
	newLoan = `{"method":"POST","url":"/loans","json":{"copies":2},"save":{"loan":"/id"}}`
	seeLoan = `"observe":{"url":"/loans/{{loan}}"}`
)

func onLoan(step, body string) string {
	return `{"method":"POST","url":"/loans/{{loan}}/` + step + `","json":` + body + `}`
}

func newLibrary(t *testing.T, flawed bool) (spec.Scan, *library) {
	t.Helper()
	l := new(library)
	l.flawed.Store(flawed)
	cfg := config(serve(t, l.serve))
	as := func(user string) spec.Authentication {
		return spec.Authentication{Type: spec.AuthBearer, Token: user + "-5d1e9b7c40a2"}
	}
	cfg.Writes, cfg.Authentication = spec.WritesAll, new(as("reader"))
	cfg.Identities = []spec.Identity{{Name: "lena", Role: "librarian", Authentication: as("librarian")}}
	cfg.Checks.Include = []string{"business_logic"}
	return cfg, l
}

func (l *library) serve(w http.ResponseWriter, r *http.Request) {
	user, _, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), "-")
	var asked loanRequest
	_ = json.NewDecoder(r.Body).Decode(&asked)
	path := append(strings.Split(r.URL.Path, "/"), "", "")
	id, _ := strconv.Atoi(path[2])
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case user == "":
		http.Error(w, "Log in first.", http.StatusUnauthorized)
	case r.URL.Path == "/":
		lab.Encode(w, http.StatusOK, map[string]string{"service": "library"})
	case r.URL.Path == "/shelves/7":
		lab.Encode(w, http.StatusOK, map[string]int{"in_stock": 4})
	case r.Method == http.MethodPost && r.URL.Path == "/loans":
		l.create(w, user, asked)
	case path[1] != "loans" || id < 1 || id > len(l.loans):
		http.NotFound(w, r)
	case r.Method == http.MethodGet:
		lab.Encode(w, http.StatusOK, l.loans[id-1])
	case l.change(l.loans[id-1], path[3], user, asked):
		lab.Encode(w, http.StatusOK, map[string]string{"result": "noted"})
	default:
		lab.Encode(w, http.StatusConflict, map[string]string{"result": "no"})
	}
}

func (l *library) create(w http.ResponseWriter, user string, asked loanRequest) {
	if asked.Copies > 4 && !l.flawed.Load() {
		lab.Encode(w, http.StatusUnprocessableEntity, map[string]string{"result": "no"})
		return
	}
	made := &loan{ID: len(l.loans) + 1, Status: "asked", Copies: asked.Copies, Renewals: []string{},
		Fine: 30, Deposit: 50, Credit: 40, owner: user}
	if made.Asked.Status = asked.Status; l.flawed.Load() && asked.Status != "" {
		made.Status = asked.Status
	}
	l.loans = append(l.loans, made)
	lab.Encode(w, http.StatusCreated, made)
}

func (l *library) change(to *loan, step, user string, asked loanRequest) (done bool) {
	flawed := l.flawed.Load()
	to.Touched++
	switch step {
	case "extend":
		to.Days, to.Asked.Days = to.Days+min(asked.Days, 14), asked.Days
		return true
	case "waive":
		to.Fine = 0
		return true
	case "renew":
		if done = flawed || len(to.Renewals) < 3; done {
			to.Renewals = append(to.Renewals, "a week")
		}
	case "refund":
		if done = asked.Amount <= to.Deposit && (flawed || to.Refunded+asked.Amount <= to.Deposit); done {
			to.Refunded += asked.Amount
		}
	case "approve":
		if done = user == "librarian" && (flawed || user != to.owner); done {
			to.Status = "approved"
		}
	case "post":
		if done = flawed || to.Copies <= 2; done {
			to.Status = "posted"
		}
	case "stamp":
		if done = !to.stamped; done {
			l.loseRace(to)
			to.stamped, to.Credit = true, to.Credit+5
		}
	case "spend":
		if done = asked.Amount <= to.Credit; done {
			l.loseRace(to)
			to.Credit -= asked.Amount
		}
	}
	return done
}

// loseRace lets go of the flawed twin's lock between a check and its act, until another request has passed the check or none comes.
func (l *library) loseRace(at *loan) {
	if !l.flawed.Load() {
		return
	}
	meeting, _ := l.racing.LoadOrStore(at, make(chan struct{}))
	l.mu.Unlock()
	defer l.mu.Lock()
	if met, ok := meeting.(chan struct{}); ok {
		select {
		case met <- struct{}{}:
		case <-met:
		case <-time.After(300 * time.Millisecond):
		}
	}
}
