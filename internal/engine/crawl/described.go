package crawl

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"assay/internal/engine/apidesc"
)

// Described gives the visits for a description's operations. from is the
// description's own address, or "".
func (f Fetcher) Described(d apidesc.Description, target, _ string) []Visit {
	base, err := url.Parse(target)
	if err != nil {
		return nil
	}
	var visits []Visit
	for _, op := range d.Operations {
		l := link{ref: op.Path, method: op.Method, query: op.Query, contentType: op.Header.Get("Content-Type"), body: op.Body, label: op.Label}
		for name, value := range op.Variables {
			l.ref = strings.ReplaceAll(l.ref, "{"+name+"}", url.PathEscape(value))
		}
		if visit, ok := l.visit(base); ok {
			visits = append(visits, visit)
		}
	}
	return visits
}

// ReadDescription fetches the description at address. The error is safe to show.
func (f Fetcher) ReadDescription(context.Context, string) (apidesc.Description, error) {
	return apidesc.Description{}, errors.New("this version reads no API descriptions")
}
