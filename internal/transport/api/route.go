package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/domain/service"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

// Group is a set of routes that is deployed together.
type Group string

// The groups.
const (
	Scans    Group = "scans"
	Findings Group = "findings"
	Account  Group = "account"
	Reports  Group = "reports"
	// Share is what strangers reach: the pages of share links, and the callback.
	Share Group = "share"
)

// access is who may call a route.
type access int

const (
	keyRequired access = iota
	// keyIfGiven serves callers without a key too, within the limit for their address.
	keyIfGiven
	// byAddress reads no key, and keeps to the limit for the address.
	byAddress
	// anyone is never refused.
	anyone
)

// Operation describes a route.
type Operation struct {
	Method, Path string
	Group        Group
	ID, Summary  string

	access access
	// creates makes the route answer 201 and accept an Idempotency-Key.
	creates bool
	// maxBody overrides the usual limit on the body's size.
	maxBody int64
}

// section is the routes of a group that begin with one path, after Prefix.
type section struct {
	group Group
	path  string
}

func (s section) op(method, path, id, summary string) Operation {
	return Operation{Method: method, Path: Prefix + s.path + path, Group: s.group, ID: id, Summary: summary}
}

// creation is op for a POST that makes a record.
func (s section) creation(path, id, summary string) Operation {
	o := s.op(http.MethodPost, path, id, summary)
	o.creates = true
	return o
}

// route is an operation, the types that describe it, and the code that serves it.
type route struct {
	Operation
	query, body, data reflect.Type
	paged             bool
	// files are the content types of a route that answers with a file and no envelope.
	files []string
	// redirects is set when a large file comes by way of a link.
	redirects bool
	// page is set for a route that answers people, with HTML whatever happens.
	page  bool
	serve func(*exchange) error
}

func routes(s service.Service) []route {
	return slices.Concat(scanRoutes(s), ruleRoutes(s), applicationRoutes(s), targetRoutes(s), findingRoutes(s), comparisonRoutes(s),
		reportRoutes(s), shareRoutes(s), scheduleRoutes(s), webhookRoutes(s), ticketRoutes(s), slackRoutes(s),
		accountRoutes(s), userRoutes(s), metaRoutes(s), []route{linkRoute(s), callbackRoute(s)})
}

// Operations lists every route.
func Operations() []Operation {
	return lists.Map(routes(service.Service{}), func(r route) Operation { return r.Operation })
}

// none stands for a query or a body that a route does not have.
type none struct{}

// call is a request, read.
type call[Query, Body any] struct {
	caller account.Caller
	query  Query
	body   Body
	// id is the value of the first variable in the route's path.
	id string
	// path gives the value of a variable in the route's path.
	path func(name string) string
	// absolute completes an address that is only a path on this service.
	absolute func(address string) string
}

// plain is a call with nothing but its path.
type plain = call[none, none]

func (o Operation) status() int {
	if o.creates {
		return http.StatusCreated
	}
	return http.StatusOK
}

func (o Operation) takesBody() bool { return o.Method != http.MethodGet }

// one makes a route that answers with one value.
func one[Query, Body, Data any](o Operation, handle func(context.Context, call[Query, Body]) (Data, error)) route {
	r := route{Operation: o, query: reflect.TypeFor[Query](), body: reflect.TypeFor[Body](), data: reflect.TypeFor[Data]()}
	r.serve = func(x *exchange) error {
		c, err := read[Query, Body](x, o, nil)
		if err != nil {
			return err
		}
		data, err := handle(x.request.Context(), c)
		if err != nil {
			return err
		}
		return succeed(x, o.status(), &data, nil)
	}
	return r
}

// many makes a route that answers with a page of a list.
func many[Query, Record, Item any](o Operation, handle lister[Query, Record], show func(Record) Item) route {
	r := route{Operation: o, query: reflect.TypeFor[Query](), body: reflect.TypeFor[none](), data: reflect.TypeFor[[]Item](), paged: true}
	r.serve = func(x *exchange) error {
		window := table.Window{Page: 1, Limit: defaultLimit}
		c, err := read[Query, none](x, o, &window)
		if err != nil {
			return err
		}
		list, err := handle(x.request.Context(), c, window)
		if err != nil {
			return err
		}
		return succeed(x, http.StatusOK, new(lists.Map(list.Items, show)), &wire.Pagination{
			Page: window.Page, Limit: window.Limit, Total: list.Total, TotalPages: (list.Total + window.Limit - 1) / window.Limit,
		})
	}
	return r
}

type lister[Query, Record any] = func(context.Context, call[Query, none], table.Window) (table.List[Record], error)

func read[Query, Body any](x *exchange, o Operation, window *table.Window) (call[Query, Body], error) {
	c := call[Query, Body]{caller: x.caller, path: x.request.PathValue, absolute: x.absolute}
	if variable := pathVariable.FindStringSubmatch(o.Path); variable != nil {
		c.id = c.path(variable[1])
	}
	if err := readQuery(x.request.URL.RawQuery, &c.query, window); err != nil || !o.takesBody() {
		return c, err
	}
	key := x.request.Header.Get("Idempotency-Key")
	if err := readBody(x.request, cmp.Or(o.maxBody, wire.MaxBody), &c.body); err != nil || !o.creates || key == "" {
		return c, err
	}
	canonical, err := json.Marshal(c.body) // the same whatever the order and spacing of the members
	c.caller.Idempotency = &account.Idempotency{Key: key, Request: x.request.URL.Path + " " + string(canonical)}
	return c, problem.First(problem.CheckLabel("Idempotency-Key", key, 255), err)
}

// The functions below make a route of a service's method, by what that takes. Show turns its record R into the reply's data D.

func byID[R, D any](o Operation, do func(context.Context, account.Caller, string) (R, error), show func(R) D) route {
	return one(o, func(ctx context.Context, c plain) (D, error) {
		record, err := do(ctx, c.caller, c.id)
		return show(record), err
	})
}

func byBody[Body, R, D any](o Operation, do func(context.Context, account.Caller, Body) (R, error), show func(R) D) route {
	return one(o, func(ctx context.Context, c call[none, Body]) (D, error) {
		record, err := do(ctx, c.caller, c.body)
		return show(record), err
	})
}

func byIDAndBody[Body, R, D any](o Operation, do func(context.Context, account.Caller, string, Body) (R, error), show func(R) D) route {
	return one(o, func(ctx context.Context, c call[none, Body]) (D, error) {
		record, err := do(ctx, c.caller, c.id, c.body)
		return show(record), err
	})
}

func listAll[R, D any](o Operation, do func(context.Context, account.Caller, table.Window) (table.List[R], error), show func(R) D) route {
	return many(o, func(ctx context.Context, c plain, window table.Window) (table.List[R], error) {
		return do(ctx, c.caller, window)
	}, show)
}

// listerBy is a method that lists what an id or a filter selects.
type listerBy[Selector, R any] = func(context.Context, account.Caller, Selector, table.Window) (table.List[R], error)

func listByID[R, D any](o Operation, do listerBy[string, R], show func(R) D) route {
	return many(o, func(ctx context.Context, c plain, window table.Window) (table.List[R], error) {
		return do(ctx, c.caller, c.id, window)
	}, show)
}

func listByFilter[Filter, R, D any](o Operation, do listerBy[Filter, R], show func(R) D) route {
	return many(o, func(ctx context.Context, c call[Filter, none], window table.Window) (table.List[R], error) {
		return do(ctx, c.caller, c.query, window)
	}, show)
}

func deletion(o Operation, remove func(context.Context, account.Caller, string) error) route {
	return one(o, func(ctx context.Context, c plain) (wire.Deleted, error) {
		return wire.Deleted{ID: c.id, Deleted: true}, remove(ctx, c.caller, c.id)
	})
}

// asIs shows a record that travels as it is.
func asIs[R any](record R) R { return record }
