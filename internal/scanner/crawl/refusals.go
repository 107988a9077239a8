package crawl

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/constraint"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/page/refusal"
)

// A refused submission is sent again up to maxCorrections times, or maxCountedCorrections if each counts against the caps on records.
const maxCorrections, maxCountedCorrections = 6, 2

// corrected gives other values to the fields that a reply refuses, until one accepts them. It gives that visit
// and its reply, or else the first. A login has no attempts to spare, and a route that is sent again has chosen values.
func (f Fetcher) corrected(ctx context.Context, first Visit, firstReply *endpoint.Response) (Visit, *endpoint.Response, error) {
	isFilled := first.Control.Form || first.Method != http.MethodGet || firstReply.Status >= http.StatusBadRequest
	if !isFilled || len(first.Inputs) == 0 || first.SignIn || first.Baseline.Status != 0 || first.deletes() {
		return first, firstReply, nil
	}
	first, firstReply, err := f.withAcceptedFile(ctx, first, firstReply)
	if err != nil {
		return first, firstReply, err
	}
	visit, resp, tried := first, firstReply, map[endpoint.Input][]string{}
	for sent := 0; ; sent++ {
		refused, missing, accepted := visit.verdict(resp)
		if accepted {
			return f.withUniqueValues(ctx, visit, resp)
		}
		next := f.withoutSecrets(f.withOtherValues(visit, refused, tried).withMembers(missing, f.Marker))
		decision := f.Gate.Decide(next.Request())
		isCounted := decision.Capped && resp.Status < http.StatusBadRequest
		if next.request() == visit.request() || decision.Refusal != nil || sent >= maxCorrections || isCounted && sent >= maxCountedCorrections {
			return first, firstReply, nil
		}
		reply, err := f.Sender.Send(ctx, next.Request())
		if err != nil {
			return first, firstReply, gate.Interruption(ctx, err)
		}
		visit, resp = next, reply
	}
}

// withAcceptedFile sends a picture where a text file met an error, and keeps it if it meets fewer.
func (f Fetcher) withAcceptedFile(ctx context.Context, v Visit, resp *endpoint.Response) (Visit, *endpoint.Response, error) {
	errorsIn := func(reply *endpoint.Response) int {
		if reply.Status >= http.StatusBadRequest || refusal.InJSON(reply) {
			return math.MaxInt
		}
		return refusal.Read(reply, nil, f.Marker).ErrorMarks
	}
	withImages, hasFile := v.WithImages()
	if !hasFile {
		return v, resp, nil
	}
	withText := errorsIn(resp)
	if withText == 0 {
		return v, resp, nil
	}
	picture := v
	picture.Template = withImages
	reply, err := f.Sender.Send(ctx, picture.Request())
	if err != nil || errorsIn(reply) >= withText {
		return v, resp, gate.Interruption(ctx, err)
	}
	return picture, reply, nil
}

// correctable leaves out what chooses the screen, and the address of a posted form: a like-named field of another form may be marked.
func (v Visit) correctable() []endpoint.Input {
	commands := settingsOf(v.Template).commands()
	return slices.DeleteFunc(slices.Clone(v.Inputs), func(in endpoint.Input) bool {
		return v.Control.Form && (in.In == endpoint.Query && v.Body != "" || slices.ContainsFunc(commands, named(in.Name)))
	})
}

func (v Visit) verdict(resp *endpoint.Response) (refused, missing refusal.Messages, accepted bool) {
	var names []string
	for _, in := range v.correctable() {
		names = append(names, in.Name)
	}
	refused, missing = refusal.Fields(resp, names)
	return refused, missing, len(refused)+len(missing) == 0 && resp.Status < http.StatusBadRequest && !refusal.InJSON(resp)
}

func (f Fetcher) withOtherValues(v Visit, refused refusal.Messages, tried map[endpoint.Input][]string) Visit {
	inputs := v.correctable()
	first := slices.IndexFunc(inputs, func(in endpoint.Input) bool { return strings.Contains(v.Value(in), f.Marker) })
	isFirstTry := len(tried) == 0
	for i, in := range inputs {
		message, isRefused := refused[in.Name]
		// A notice above the form seems to be about its first field, whose marker is how a list shows the record to be the scan's.
		isSpared := i == first && v.Control.Form && len(refused) > 1 && isFirstTry
		if !isRefused || isSpared {
			continue
		}
		tried[in] = append(tried[in], v.Value(in))
		values := constraint.After(in.Name, v.Value(in), message, f.Marker)
		if unique := madeUnique(v.Value(in), f.Marker); v.MayWrite() && unique != v.Value(in) && len(refused) == 1 {
			// Another form of the scan may have taken the name.
			values = slices.Insert(values, 0, unique)
		}
		if at := slices.IndexFunc(values, func(value string) bool { return !slices.Contains(tried[in], value) }); at >= 0 {
			v.Template = v.Set(in, values[at])
		}
	}
	return v
}

// withMembers adds to a JSON object the members that it lacks, but no password: that would make it a login.
func (v Visit) withMembers(missing refusal.Messages, marker string) Visit {
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		member, _ := json.Marshal(map[string]string{name: fill("", name, marker)}) // Strings always encode.
		in := endpoint.Input{In: endpoint.JSON, Name: "/" + name}
		if rest, isObject := strings.CutPrefix(v.Body, "{"); isObject && !password.MayHold(name) && !strings.Contains(rest, `"`+name+`"`) {
			v.Body, v.Inputs = string(member[:len(member)-1])+","+rest, append(slices.Clip(v.Inputs), in)
		}
	}
	return v
}
