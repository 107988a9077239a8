package crawl

import (
	"context"
	"net/http"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/refusal"
)

// withUniqueValues sends a write that was accepted a second time, as its probes will. If that is refused, and
// fresh letters after the marker mend it, it gives the visit that has them. A capped form has no record to spare.
func (f Fetcher) withUniqueValues(ctx context.Context, v Visit, resp *endpoint.Response) (Visit, *endpoint.Response, error) {
	hasMarker := strings.Contains(v.Body, f.Marker)
	isFilled := hasMarker || v.Control.Fillable && !v.Control.Prefilled && v.Body != ""
	if !isFilled || v.Wizard != nil || v.Control.Asks || f.onlyAsks(v.Template) || !f.Gate.Lifted(v.Request()) {
		return v, resp, nil
	}
	var refused refusal.Messages
	// An edit may repeat its record's name, until a probe has renamed that and another record has taken it.
	if isEdit := v.Control.Prefilled || v.Method != http.MethodPost; !isEdit {
		again, err := f.Sender.Send(ctx, v.Request())
		if err != nil {
			return v, resp, gate.Interruption(ctx, err)
		} else if f.answersAlike(v, resp, again) {
			return v, again, nil
		}
		refused, _, _ = v.verdict(again)
	}
	unique := v
	for _, in := range v.correctable() {
		if _, isRefused := refused[in.Name]; isRefused && !strings.Contains(v.Value(in), f.Marker) {
			unique.Template = unique.Set(in, f.Marker)
		}
	}
	unique.Template = Route{Template: unique.Template}.Unique(f.Marker)
	if unique.Body == v.Body {
		return v, resp, nil
	}
	reply, err := f.Sender.Send(ctx, unique.Request())
	if err != nil || !f.answersAlike(unique, resp, reply) {
		return v, resp, gate.Interruption(ctx, err)
	}
	return unique, reply, nil
}

// answersAlike reports whether a reply accepts the visit as an earlier one did, with no more marks of an error.
func (f Fetcher) answersAlike(v Visit, earlier, reply *endpoint.Response) bool {
	_, _, accepted := v.verdict(reply)
	return accepted && reply.Status == earlier.Status &&
		refusal.Read(reply, nil, f.Marker).ErrorMarks <= refusal.Read(earlier, nil, f.Marker).ErrorMarks
}

// Unique gives the route's request with fresh letters after each marker in its body.
func (r Route) Unique(marker string) endpoint.Template {
	t := r.Template
	for _, in := range r.Inputs {
		if value := madeUnique(t.Value(in), marker); in.In != endpoint.Query && value != t.Value(in) {
			t = t.Set(in, value)
		}
	}
	return t
}

// madeUnique gives a value whose marker the gate follows with fresh letters.
func madeUnique(value, marker string) string {
	if strings.Contains(value, marker+endpoint.Unique) {
		return value
	}
	return strings.Replace(value, marker, marker+endpoint.Unique, 1)
}
