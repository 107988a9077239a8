package apidesc

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	knownVersion = regexp.MustCompile(`^(?:2|3)(?:\.\d+)?`)
	// pathItemFields are the members of a path that are no operations.
	pathItemFields = []string{"summary", "description", "servers", "parameters", "$ref"}
)

func isOpenAPI(root *node) bool {
	return root.get("openapi") != nil || root.get("swagger") != nil || root.get("paths") != nil
}

func (im *importer) isSwagger() bool { return im.Format == "OpenAPI 2.0" }

// readOpenAPI reads the root, whose references are relative to location.
func (im *importer) readOpenAPI(location string) error {
	im.files.begin(location, im.root)
	im.beginOperation()
	stated := cmp.Or(im.root.get("openapi"), im.root.get("swagger")).keyword()
	version := knownVersion.FindString(stated)
	if version == "" {
		return fmt.Errorf(`has version %q: give OpenAPI 2.0, 3.0 or 3.1, with a line such as "openapi: 3.0.3"`, printable(stated))
	}
	if im.Format = "OpenAPI " + printable(version); len(version) == 1 {
		im.Format += ".0"
	}
	paths, err := im.follow(im.root.get("paths"))
	if err != nil {
		return fmt.Errorf("has no paths, since %w", err)
	}
	if paths != nil && !paths.is(object) && !paths.is(null) {
		return errors.New("has paths that are not a mapping: write each path as a key")
	}
	im.say("the API", im.root.get("info").get("description").String())
	for _, path := range paths.entries() {
		if !isExtension(path.name) {
			im.readPath(path.name, path.value)
		}
	}
	im.describeSchemas(cmp.Or(im.root.get("components").get("schemas"), im.root.get("definitions")))
	if len(im.root.get("webhooks").entries()) > 0 {
		im.leaveOut("webhooks", "These are requests that the API sends, so there is nothing to scan.")
	}
	return nil
}

func isExtension(name string) bool { return strings.HasPrefix(strings.ToLower(name), "x-") }

func (im *importer) readPath(path string, item *node) {
	im.beginOperation()
	item, err := im.follow(item)
	if err == nil && !item.is(object) {
		err = errors.New("it has no operations: list them under it by method")
	}
	if err != nil {
		im.skip(path, err.Error())
		return
	}
	for _, m := range item.members[:min(len(item.members), maxParts)] {
		if !isExtension(m.name) && !slices.Contains(pathItemFields, strings.ToLower(m.name)) {
			name := strings.ToUpper(printable(m.name)) + " " + printable(path)
			im.add(name, func() (Operation, error) { return im.readOperation(m.name, path, item, m.value) })
		}
	}
}

func (im *importer) readOperation(method, path string, item, operation *node) (Operation, error) {
	operation, err := im.follow(operation)
	if err != nil {
		return Operation{}, err
	}
	origin, base, err := im.server(item, operation)
	if err != nil {
		return Operation{}, err
	}
	path, fixedQuery := withoutQuery(path)
	op, err := newOperation(method, origin, strings.TrimRight(base, "/")+"/"+strings.TrimLeft(path, "/"))
	if err != nil {
		return op, err
	}
	if !operation.is(object) {
		return op, errors.New("it is not a mapping: give it at least its responses")
	}
	op.Label = printable(operation.get("operationId").String()) + " " + printable(operation.get("summary").String())
	im.say(op.Method+" "+op.Path, operation.get("summary").String(), operation.get("description").String())
	op.NeedsLogin = im.needsLogin(operation)
	parameters, err := im.parametersOf(item, operation)
	if err != nil {
		return op, err
	}
	if err := im.setParameters(&op, parameters); err != nil {
		return op, err
	}
	if !strings.Contains(fixedQuery, "{") {
		op.Query = strings.Trim(im.recordedQuery(splitPairs(fixedQuery))+"&"+op.Query, "&")
	}
	if op.Method == http.MethodGet || op.Method == http.MethodHead {
		return op, nil
	}
	im.writes = true
	if im.isSwagger() {
		return op, im.setSwaggerBody(&op, operation, parameters)
	}
	return op, im.setRequestBody(&op, operation.get("requestBody"))
}

// server gives the origin and the path prefix of an operation's first server.
func (im *importer) server(item, operation *node) (origin, base string, err error) {
	if im.isSwagger() {
		if host := im.root.get("host").keyword(); host != "" {
			if !hasScheme.MatchString(host) {
				host = cmp.Or(im.root.get("schemes").first().keyword(), "https") + "://" + host
			}
			origin, _ = splitBase(host)
		}
		base = im.root.get("basePath").String()
		return origin, base[:min(len(base), maxAddress)], nil
	}
	var server *node
	for _, holder := range []*node{operation, item, im.root} {
		if server, err = im.follow(holder.get("servers")); err == nil {
			server, err = im.follow(server.first())
		}
		if err != nil {
			return "", "", err
		} else if server != nil {
			break
		}
	}
	address := cmp.Or(server.get("url").String(), server.String())
	address = pathVariable.ReplaceAllStringFunc(address[:min(len(address), maxPattern)], func(braced string) string {
		variable := server.get("variables").get(strings.Trim(braced, "{}"))
		value := cmp.Or(variable.get("default").String(), variable.get("enum").first().String(), braced)
		return value[:min(len(value), maxShown)]
	})
	// A variable without a default, in place of the origin, stands for the target.
	if start := strings.TrimLeft(address, "{"); start != address {
		_, address, _ = strings.Cut(start, "/")
		if host, isAuthority := strings.CutPrefix(address, "/"); isAuthority {
			_, address, _ = strings.Cut(host, "/")
		}
	}
	origin, base = splitBase(address)
	base, _ = withoutQuery(base)
	return origin, strings.TrimPrefix(base, "."), nil
}
