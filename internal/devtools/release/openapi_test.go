package release

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api"
)

// document is the part of OpenAPI that a client depends on.
type document struct {
	Paths      map[string]map[string]operation
	Components struct {
		Schemas   map[string]*schema
		Responses map[string]body
	}
}

type operation struct {
	OperationID string
	Security    []json.RawMessage
	Parameters  []parameter
	RequestBody body
	Responses   map[string]body
}

type parameter struct {
	Name, In string
	Required bool
	Schema   *schema
}

type body struct {
	Ref      string `json:"$ref"`
	Required bool
	Content  map[string]struct{ Schema *schema }
}

type schema struct {
	Ref string `json:"$ref"`
	// Type is a name or a list of them, and AdditionalProperties false or a schema.
	Type, Default, AdditionalProperties json.RawMessage
	Enum                                []json.RawMessage
	Required                            []string
	Properties                          map[string]*schema
	Items                               *schema
}

func (s *schema) types() (names []string) {
	_ = json.Unmarshal([]byte("["+strings.Trim(string(s.Type), "[]")+"]"), &names) // none means any
	return names
}

func (s *schema) choices() (texts []string) {
	for _, value := range s.Enum {
		texts = append(texts, string(value))
	}
	return texts
}

func (s *schema) values() (values *schema) {
	if json.Unmarshal(s.AdditionalProperties, &values) != nil {
		return nil
	}
	return values
}

// comparison lists what a program that was written against old would find broken in now.
type comparison struct {
	old, now document
	breaks   []string
}

func breaksOf(old, now document) []string {
	c := &comparison{old: old, now: now}
	for route, methods := range old.Paths {
		for method, was := range methods {
			c.operation(method+" "+route, was, now.Paths[route][method])
		}
	}
	return c.breaks
}

func (c *comparison) unless(holds bool, at, what string) bool {
	if !holds {
		c.breaks = append(c.breaks, at+": "+what)
	}
	return holds
}

func (c *comparison) operation(at string, was, is operation) {
	if !c.unless(is.OperationID == was.OperationID, at, "is gone or renamed") {
		return
	}
	c.unless(len(is.Security) <= len(was.Security), at, "needs a key")
	for _, p := range slices.Concat(was.Parameters, is.Parameters) {
		same := func(other parameter) bool { return other.Name == p.Name && other.In == p.In }
		before, after := slices.IndexFunc(was.Parameters, same), slices.IndexFunc(is.Parameters, same)
		c.unless(!p.Required || before >= 0 && was.Parameters[before].Required, at+" "+p.Name, "is now required")
		if c.unless(after >= 0, at+" "+p.Name, "is gone") && before >= 0 {
			c.schema(at+" "+p.Name, was.Parameters[before].Schema, is.Parameters[after].Schema, true)
		}
	}
	c.unless(was.RequestBody.Required || !is.RequestBody.Required, at, "now needs a body")
	c.body(at+" request", was.RequestBody, is.RequestBody, true)
	for status, reply := range was.Responses {
		if later, kept := is.Responses[status]; c.unless(kept, at+" "+status, "is gone") {
			c.body(at+" "+status, reply, later, false)
		}
	}
}

func (c *comparison) body(at string, was, is body, sent bool) {
	if was.Ref != "" {
		was, is = c.old.Components.Responses[path.Base(was.Ref)], c.now.Components.Responses[path.Base(is.Ref)]
	}
	for kind, content := range was.Content {
		if later, kept := is.Content[kind]; c.unless(kept, at+" "+kind, "is gone") {
			c.schema(at, content.Schema, later.Schema, sent)
		}
	}
}

func (d document) resolve(s *schema) *schema {
	if s != nil && s.Ref != "" {
		return d.Components.Schemas[path.Base(s.Ref)]
	}
	return s
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}

// schema lets what is sent become looser, and what is answered stricter. Either may gain fields and values.
func (c *comparison) schema(at string, was, is *schema, sent bool) {
	if was, is = c.old.resolve(was), c.now.resolve(is); was == nil || !c.unless(is != nil, at, "is gone") {
		return
	}
	if sent {
		c.unless(within(was.types(), is.types()), at, "takes fewer types")
		c.unless(within(is.Required, was.Required), at, "requires more")
		c.unless(bytes.Equal(was.Default, is.Default), at, "has another default")
		c.unless(was.Enum != nil || is.Enum == nil, at, "takes only some values")
	} else {
		c.unless(within(is.types(), was.types()), at, "has another type")
		c.unless(within(was.Required, is.Required), at, "may lack a field")
	}
	c.unless(is.Enum == nil || within(was.choices(), is.choices()), at, "has lost a value")
	for name, property := range was.Properties {
		c.schema(at+"."+name, property, is.Properties[name], sent)
	}
	c.schema(at+"[]", was.Items, is.Items, sent)
	c.schema(at+".*", was.values(), is.values(), sent)
}

func currentDocument(t *testing.T) (now document) {
	porttest.OK(t, json.Unmarshal(porttest.Must(json.Marshal(api.Document())), &now))
	return now
}

func TestTheAPIBreaksNoEarlierClient(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		if breaks := breaksOf(readJSON[document](t, filepath.Join(dir, "openapi.json")), currentDocument(t)); len(breaks) > 0 {
			t.Error(strings.Join(slices.Compact(slices.Sorted(slices.Values(breaks))), "\n"))
		}
	})
}

func TestEachKindOfBreakIsNoticed(t *testing.T) {
	slow.Test(t)
	for want, change := range map[string]func(document, map[string]*schema){
		"is gone or renamed":     func(d document, _ map[string]*schema) { delete(d.Paths["/v1/scans"], "post") },
		"status: is now requi":   func(d document, _ map[string]*schema) { requireParameter(d.Paths["/v1/scans"]["get"], "status") },
		"data.progress: is gone": func(_ document, s map[string]*schema) { delete(s["ScanStatus"].Properties, "progress") },
		"has another type": func(_ document, s map[string]*schema) {
			s["ScanStatus"].Properties["progress"].Type = []byte(`["integer", "null"]`)
		},
		"may lack a field": func(_ document, s map[string]*schema) { s["ScanStatus"].Required = nil },
		"requires more":    func(_ document, s map[string]*schema) { s["ScanRequest"].Required = []string{"target", "mode"} },
		"has lost a value": func(_ document, s map[string]*schema) {
			s["ScanRequest"].Properties["mode"].Enum = []json.RawMessage{[]byte(`"quick"`)}
		},
		"has another default": func(_ document, s map[string]*schema) { s["ScanRequest"].Properties["mode"].Default = []byte(`"deep"`) },
	} {
		changed := currentDocument(t)
		change(changed, changed.Components.Schemas)
		if breaks := breaksOf(currentDocument(t), changed); !strings.Contains(fmt.Sprint(breaks), want) {
			t.Errorf("want %q among %q", want, breaks)
		}
	}
}

func requireParameter(o operation, name string) {
	o.Parameters[slices.IndexFunc(o.Parameters, func(p parameter) bool { return p.Name == name })].Required = true
}
