package exposure

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/markup"
)

var robotsRule = regexp.MustCompile(`(?im)^\s*(?:dis)?allow:\s*(/[^\s*$?#]*)`)

// knownFolders gives paths that end in a slash, likeliest first: those that
// robots.txt names, those that hold a route or a file of the start page, and
// routes that may be folders themselves.
func knownFolders(ctx context.Context, env check.Env, address string) ([]string, error) {
	origin := check.Page(address).Origin()
	var named, parents, leaves []string
	add := func(list *[]string, place string) {
		if !strings.HasSuffix(place, "/") && path.Ext(place) == "" {
			*list = append(*list, place+"/")
		}
		for i, c := range place {
			if c == '/' {
				parents = append(parents, place[:i+1])
			}
		}
	}
	robots, robotsErr := read(ctx, env, origin+"/robots.txt")
	if robotsErr == nil && robots.Reply.Status == http.StatusOK {
		for _, rule := range robotsRule.FindAllStringSubmatch(robots.Reply.Text(), maxFolders/2) {
			add(&named, strings.TrimSuffix(rule[1], "/"))
		}
	}
	start, startErr := read(ctx, env, address)
	if base, err := url.Parse(address); err == nil && startErr == nil {
		for _, file := range references(base, start.Reply, "a", "img", "link", "script") {
			add(new([]string), file.EscapedPath())
		}
	}
	for _, route := range env.Surface.Routes {
		if route.Origin() != origin || route.NotTested != "" {
			continue
		}
		fixed, _, varies := strings.Cut(route.Route, pathshape.Variable)
		if varies || route.Method != http.MethodGet || len(route.Parameters()) > 0 || route.Baseline.HasForm {
			fixed = fixed[:strings.LastIndexByte(fixed, '/')+1]
		}
		add(&leaves, fixed)
	}
	slices.SortFunc(parents, byDepth)
	slices.SortFunc(leaves, byDepth)
	return check.Distinct(slices.Concat(named, parents, leaves)), cmp.Or(unlessRefused(robotsErr), unlessRefused(startErr))
}

func byDepth(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
}

// references gives the addresses on the page's own origin that the named elements refer to.
func references(page *url.URL, reply *endpoint.Response, elements ...string) []*url.URL {
	if !reply.IsHTML() {
		return nil
	}
	var addresses []*url.URL
	base := page
	for element := range check.Elements(reply.Text()) {
		reference := check.CleanURL(cmp.Or(markup.Attributes(element.Attr).Get("src"), markup.Attributes(element.Attr).Get("href")))
		switch u, err := base.Parse(reference); {
		case err != nil || reference == "":
		case element.Data == "base":
			base = u
		case u.Scheme == page.Scheme && u.Host == page.Host && slices.Contains(elements, element.Data):
			u.Fragment = ""
			addresses = append(addresses, u)
		}
	}
	return addresses
}

// unlessRefused drops the error of an address that the check made up and that the scan may not ask for.
func unlessRefused(err error) error {
	if _, refused := errors.AsType[*gate.RefusedError](err); refused {
		return nil
	}
	return err
}
