package dashboard

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/domain/service"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// call is one request, with the service to answer it from.
type call struct {
	service.Service
	ctx     context.Context
	request *http.Request
	writer  http.ResponseWriter
	id      string
	// session is nil, and caller empty, for a stranger.
	session *user.Session
	caller  account.Caller
	// refusal is why the posted form is being shown again.
	refusal *problem.Error
	// fields are those that the page of a refused form draws.
	fields []labelled
	// location is nil until zone is asked.
	location *time.Location
	// status is what was answered, and 0 until then.
	status int
}

type handler func(*call) (reply, error)

// orAgain gives the handler of a form's action. If the service refuses it, the
// form's page is shown again, with the reason and with what was typed.
func orAgain(act, show handler) handler {
	return func(c *call) (reply, error) {
		answer, err := act(c)
		if refusal, refused := errors.AsType[*problem.Error](err); refused && refusal.Code != problem.Internal {
			c.refusal = refusal
			return show(c)
		}
		return answer, err
	}
}

func (c *call) path(name string) string { return c.request.PathValue(name) }

func (c *call) query(name string) string { return strings.TrimSpace(c.request.URL.Query().Get(name)) }

// posted gives a field without outer spaces, and with plain line breaks. A secret is read from the form itself.
func (c *call) posted(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(c.request.PostForm.Get(name), "\r\n", "\n"))
}

func (c *call) ticked(name string) bool { return c.request.PostForm.Get(name) != "" }

// lines gives those of a field that are not empty, and never nil.
func (c *call) lines(name string) []string {
	return lists.Filter(lists.Map(strings.Split(c.posted(name), "\n"), strings.TrimSpace), func(line string) bool { return line != "" })
}

// names reads a field of words, between commas or spaces.
func (c *call) names(name string) []string {
	return strings.Fields(strings.ReplaceAll(c.posted(name), ",", " "))
}

// number gives 0 for an empty field.
func (c *call) number(name string) (int, error) {
	if c.posted(name) == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(c.posted(name))
	if err != nil {
		return 0, problem.Invalid(name, "must be a whole number")
	}
	return n, nil
}

const (
	pageSize = 25
	lastPage = 1_000_000
	// recentScans bounds the lists from which a scan is picked.
	recentScans = 200
)

// window is the page of a list that the address asks for.
func (c *call) window() table.Window {
	page, _ := strconv.Atoi(c.query("page")) // Anything else is the first.
	return table.Window{Page: min(max(page, 1), lastPage), Limit: pageSize}
}

// lastPageFor gives the address of a list's last page, if one beyond it is asked for, as after its last rows were triaged.
func (c *call) lastPageFor(total int) (_ redirect, past bool) {
	last, query := max(1, (total+pageSize-1)/pageSize), c.request.URL.Query()
	query.Set("page", strconv.Itoa(last))
	return redirect(c.request.URL.Path + "?" + query.Encode()), c.request.Method == http.MethodGet && c.window().Page > last
}

// first is the window of a list's first items.
func first(limit int) table.Window { return table.Window{Page: 1, Limit: limit} }
