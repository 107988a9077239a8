package crawl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

const maxDescriptionHops = 4

var (
	viewer        = lexicon.MustPattern("surface", "viewer")
	viewerSetting = lexicon.MustPattern("surface", "viewer_setting")
	embeddedStart = regexp.MustCompile(`(?:"swaggerDoc"|\bspec)\s*:\s*\{`)

	errNoDescription = errors.New("it is no OpenAPI, WSDL, GraphQL, HAR, Postman or Insomnia document")
	errCutOff        = fmt.Errorf("it is larger than %d MB, or did not arrive in time", gate.MaxLargeBytes>>20)
)

// FetchDescription fetches the description at address, which may also be a
// GraphQL endpoint or a page that shows a description. The error is safe to
// show, and wraps the cause if the scan was stopped or its budget is spent.
func (f Fetcher) FetchDescription(ctx context.Context, address string) (apidesc.Source, error) {
	queue, firstErr := []string{address}, error(nil)
	for hop := 0; hop < len(queue) && hop < maxDescriptionHops; hop++ {
		content, further, err := f.descriptionAt(ctx, queue[hop], hop == 0)
		if stop := gate.Interruption(ctx, err); stop != nil {
			return apidesc.Source{}, stop
		}
		if err == nil {
			return apidesc.Source{Content: content, Address: queue[hop]}, nil
		}
		queue, firstErr = append(queue, further...), cmp.Or(firstErr, err)
	}
	return apidesc.Source{}, firstErr
}

// descriptionAt gives a description's text, or else the cause and the addresses
// that the reply points to. With insist, any address may be a GraphQL endpoint.
func (f Fetcher) descriptionAt(ctx context.Context, address string, insist bool) (content []byte, further []string, err error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, nil, errors.New("its address is not a valid URL")
	}
	resp, err := f.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: address, Large: true})
	if err != nil {
		return nil, nil, gate.Explain(err)
	}
	if content = descriptionIn(resp); content != nil {
		if resp.Truncated {
			return nil, nil, errCutOff
		}
		return content, nil, nil
	}
	for _, l := range pointersIn(resp) {
		if next := resolve(u, l.ref); next != nil && f.Gate.Refusal(endpoint.Request{Method: http.MethodGet, URL: next.String()}) == nil {
			further = append(further, next.String())
		}
	}
	if len(further) == 0 && !schemaFile.MatchString(u.Path) && (insist || graphQLPath.MatchString(u.Path)) {
		switch schema, err := f.introspect(ctx, address); {
		case err != nil:
			return nil, nil, gate.Explain(err)
		case schema.Status == http.StatusOK && apidesc.Resembles(schema.Body) && strings.Contains(schema.Text(), `"queryType"`):
			return schema.Body, nil, nil
		case isGraphQLError(schema):
			return nil, nil, errIntrospectionRefused
		}
	}
	switch {
	case resp.IsRedirect():
		return nil, further, errors.New("it redirects, and not to a description in scope")
	case resp.Status != http.StatusOK:
		return nil, further, fmt.Errorf("it answered with status %d", resp.Status)
	case resp.IsHTML():
		return nil, further, errors.New("it is a web page that names no description in scope")
	case insist && len(further) == 0:
		// The reader names what is wrong with a damaged document.
		return resp.Body, nil, nil
	default:
		return nil, further, errNoDescription
	}
}

var errIntrospectionRefused = errors.New("the GraphQL endpoint refuses introspection: give its schema instead")

// descriptionIn gives the description that a reply is or embeds, or nil.
func descriptionIn(resp *endpoint.Response) []byte {
	if resp.Status != http.StatusOK {
		return nil
	}
	if !resp.IsHTML() && !strings.Contains(resp.MediaType(), "script") {
		if apidesc.Resembles(resp.Body) {
			return resp.Body
		}
		return nil
	}
	if !showsDescription(resp) {
		return nil
	}
	var embedded json.RawMessage
	if at := embeddedStart.FindIndex(resp.Body); at != nil &&
		json.NewDecoder(bytes.NewReader(resp.Body[at[1]-1:])).Decode(&embedded) == nil && apidesc.Resembles(embedded) {
		return embedded
	}
	return nil
}

// pointersIn gives the addresses of descriptions that a redirect or a viewer's configuration names.
func pointersIn(resp *endpoint.Response) []link {
	if resp.IsRedirect() {
		return []link{{ref: resp.Header.Get("Location"), source: APIDescription, redirect: true}}
	}
	var links []link
	if resp.Status == http.StatusOK && showsDescription(resp) {
		for _, m := range viewerSetting.FindAllStringSubmatch(resp.Text(), maxNotes) {
			links = append(links, link{ref: m[1] + m[2], source: APIDescription})
		}
	}
	return links
}

// showsDescription looks for plain words first, since most replies have none of them.
func showsDescription(resp *endpoint.Response) bool {
	has := func(word string) bool { return bytes.Contains(resp.Body, []byte(word)) }
	return (has("wagger") || has("edoc") || has("rapi-doc") || has("configUrl")) && viewer.Match(resp.Body)
}
