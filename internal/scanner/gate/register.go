package gate

import (
	"bytes"
	"context"
	"crypto/rand"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
)

var uniqueName = regexp.MustCompile(AnyMarker.String() + endpoint.Unique)

// sendNamed gives each sign-up, and each record whose name must be unique, a name of its own.
// It hides that in the reply so that like replies stay alike.
func (g *Gate) sendNamed(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	if !uniqueName.Match(req.Body) {
		return g.sendUnverified(ctx, req)
	}
	standing := uniqueName.Find(req.Body)
	fresh := []byte(strings.TrimSuffix(string(standing), endpoint.Unique) + "z" + strings.ToLower(rand.Text()[:len(endpoint.Unique)-1]))
	req.Body = bytes.ReplaceAll(req.Body, standing, fresh)
	resp, err := g.sendUnverified(ctx, req)
	if err == nil {
		resp.Body = bytes.ReplaceAll(resp.Body, fresh, standing)
	}
	return resp, err
}
