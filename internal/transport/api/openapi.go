package api

import (
	"maps"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/sharepage"
	"assay/internal/transport/api/wire"
)

// Document builds the OpenAPI document from the same routes and types that serve requests.
func Document() *huma.OpenAPI {
	d := describer{huma.NewMapRegistry("#/components/schemas/", schemaName)}
	doc := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Assay", Version: platform.Version,
			Description: "Scans web applications that you may test, and proves what it reports. Enumerations are read in any letter case. " +
				"In a request, a null or an empty query parameter counts as left out.",
		},
		Components: &huma.Components{
			Schemas:         d.registry,
			SecuritySchemes: map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}},
		},
	}
	all := routes(service.Service{})
	bodies := lists.Map(all, d.requestBody)
	inRequests := maps.Clone(d.registry.Map())
	doc.Components.Responses = map[string]*huma.Response{"Error": d.envelope("The request was refused or failed.",
		false, "error", reflect.TypeFor[problem.Error]())}
	for i, r := range all {
		doc.AddOperation(d.operation(r, bodies[i]))
	}
	for name, schema := range d.registry.Map() {
		if inRequests[name] == nil {
			schema.AdditionalProperties = nil // a later release may add fields to a reply
		}
		for _, property := range schema.Properties {
			property.Nullable = property.Nullable && property.Type != huma.TypeArray
		}
	}
	return doc
}

// schemaName puts the package before the names that several packages have.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	pkg := path.Base(t.PkgPath())
	if pkg == "chat" {
		return "Slack" + name
	}
	ambiguous := []string{"Request", "Change", "Overrides", "Details", "Event", "Retest", "Summary", "Options", "RequestOptions", "Form",
		"Edit", "Settings", "StartRequest"}
	if slices.Contains(ambiguous, name) || pkg == "account" && name == "Limits" {
		return strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	return name
}

type describer struct{ registry huma.Registry }

func (d describer) schema(t reflect.Type) *huma.Schema {
	schema := d.registry.Schema(t, true, "")
	schema.Nullable = false
	return schema
}

func jsonContent(schema *huma.Schema) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"application/json": {Schema: schema}}
}

func (d describer) requestBody(r route) *huma.RequestBody {
	if r.page && r.takesBody() {
		return &huma.RequestBody{Content: map[string]*huma.MediaType{"application/x-www-form-urlencoded": {Schema: d.schema(
			reflect.TypeFor[sharepage.Form]())}}}
	}
	if r.body == nil || r.body == reflect.TypeFor[none]() {
		return nil
	}
	schema := d.schema(r.body)
	return &huma.RequestBody{Content: jsonContent(schema), Required: len(d.registry.SchemaFromRef(schema.Ref).Required) > 0}
}

func (d describer) operation(r route, body *huma.RequestBody) *huma.Operation {
	operation := &huma.Operation{
		Method: r.Method, Path: r.Path, OperationID: r.ID, Summary: r.Summary, Tags: []string{string(r.Group)},
		Parameters: d.parameters(r), RequestBody: body,
	}
	if r.page {
		operation.Responses = d.pageResponses(r)
		return operation
	}
	operation.Responses = map[string]*huma.Response{strconv.Itoa(r.status()): d.success(r)}
	if r.redirects {
		operation.Responses["302"] = redirection(
			"The file is over 4 MB. Location has it for five minutes; send no Authorization header to another host.")
	}
	if r.access == keyRequired {
		operation.Security = []map[string][]string{{"apiKey": {}}}
	}
	for _, status := range statuses {
		if status != http.StatusRequestEntityTooLarge || r.takesBody() {
			operation.Responses[strconv.Itoa(status)] = &huma.Response{Ref: "#/components/responses/Error"}
		}
	}
	return operation
}

func redirection(description string) *huma.Response {
	return &huma.Response{
		Description: description, Headers: rateHeaders(), Content: map[string]*huma.MediaType{"text/plain": {Schema: &huma.Schema{}}},
	}
}

func (d describer) pageResponses(r route) map[string]*huma.Response {
	page := func(description string) *huma.Response {
		return &huma.Response{Description: description, Headers: rateHeaders(),
			Content: map[string]*huma.MediaType{"text/html": {Schema: &huma.Schema{}}}}
	}
	responses := map[string]*huma.Response{
		"200": page("A form, or a link to the file."),
		"404": page("The link is unknown, expired or revoked, or its report is no more."),
		"429": page("Too many requests, guesses or codes. Retry-After says when to try again."),
		"500": page("The service failed."),
	}
	if r.files != nil {
		responses["200"], responses["302"] = d.success(r), redirection(
			"Location is the link's page, if the link or the pass has ended. On AWS it may be a file over 4 MB, for ten seconds.")
	}
	if r.takesBody() {
		responses["400"], responses["403"] = page("The e-mail address is malformed."), page("The password or the code is wrong.")
	}
	return responses
}

var pathVariable = regexp.MustCompile(`\{(\w+)\}`)

func (d describer) parameters(r route) (parameters []*huma.Param) {
	text := &huma.Schema{Type: huma.TypeString}
	for _, match := range pathVariable.FindAllStringSubmatch(r.Path, -1) {
		parameters = append(parameters, &huma.Param{Name: match[1], In: "path", Required: true, Schema: text})
	}
	if r.query != nil {
		for _, field := range queryFields(r.query) {
			parameters = append(parameters, &huma.Param{
				Name: field.Tag.Get("query"), In: "query", Required: field.Tag.Get("required") == "true",
				Description: field.Tag.Get("doc"), Schema: huma.SchemaFromField(d.registry, field, ""),
			})
		}
	}
	if r.paged {
		count := func(fallback int) *huma.Schema {
			return &huma.Schema{Type: huma.TypeInteger, Minimum: new(1.0), Default: fallback}
		}
		parameters = append(parameters,
			&huma.Param{Name: "page", In: "query", Schema: count(1)},
			&huma.Param{Name: "limit", In: "query", Schema: count(defaultLimit), Description: "A number over 100 is read as 100."})
	}
	if r.creates {
		parameters = append(parameters, &huma.Param{
			Name: "Idempotency-Key", In: "header", Schema: text,
			Description: "For 24 hours, the same request with the same key answers with the record that the first one made.",
		})
	}
	return parameters
}

func (d describer) success(r route) *huma.Response {
	if r.files != nil {
		response := &huma.Response{Description: "The file, with no envelope.", Headers: rateHeaders(), Content: map[string]*huma.MediaType{}}
		for _, contentType := range r.files {
			response.Content[contentType] = &huma.MediaType{Schema: &huma.Schema{}}
		}
		return response
	}
	response := d.envelope(http.StatusText(r.status()), true, "data", r.data)
	if r.paged {
		schema := response.Content["application/json"].Schema
		schema.Properties["pagination"] = d.schema(reflect.TypeFor[wire.Pagination]())
		schema.Required = append(schema.Required, "pagination")
	}
	return response
}

func (d describer) envelope(description string, success bool, member string, t reflect.Type) *huma.Response {
	return &huma.Response{Description: description, Headers: rateHeaders(), Content: jsonContent(&huma.Schema{
		Type: huma.TypeObject, Required: []string{"success", member, "meta"},
		Properties: map[string]*huma.Schema{
			"success": {Type: huma.TypeBoolean, Enum: []any{success}},
			member:    d.schema(t),
			"meta":    d.schema(reflect.TypeFor[wire.Meta]()),
		},
	})}
}

func rateHeaders() map[string]*huma.Param {
	header := func(description string) *huma.Param {
		return &huma.Param{Description: description, Required: true, Schema: &huma.Schema{Type: huma.TypeInteger}}
	}
	return map[string]*huma.Param{
		"X-RateLimit-Limit":     header("Requests allowed in a minute."),
		"X-RateLimit-Remaining": header("Requests left in this minute."),
		"X-RateLimit-Reset":     header("When this minute ends, in seconds since 1970."),
	}
}
