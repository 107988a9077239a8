// Package provider chooses a model's adapter from the operator's settings. It links every provider's SDK.
package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"assay/internal/platform/model"
	"assay/internal/platform/model/anthropic"
	"assay/internal/platform/model/bedrock"
	"assay/internal/platform/model/exchange"
	"assay/internal/platform/model/openai"
)

// FromEnv gives the model that the variables name, or nil if none is set. It
// makes no call. An error quotes no value, since a key may be in the wrong variable.
func FromEnv(ctx context.Context, getenv func(string) string) (model.Model, error) {
	read := func(name string) string { return strings.TrimSpace(getenv(name)) }
	name := strings.ToLower(read("ASSAY_MODEL_PROVIDER"))
	endpoint := exchange.Endpoint{Model: read("ASSAY_MODEL"), URL: read("ASSAY_MODEL_URL"), Key: read("ASSAY_MODEL_KEY")}
	if name == "" && endpoint == (exchange.Endpoint{}) {
		return nil, nil
	}
	switch {
	case name == "":
		return nil,
			errors.New(
				"ASSAY_MODEL_PROVIDER is not set: set it to bedrock, anthropic or openai, or unset ASSAY_MODEL, ASSAY_MODEL_URL and ASSAY_MODEL_KEY")
	case name != "bedrock" && name != "anthropic" && name != "openai":
		return nil, errors.New("ASSAY_MODEL_PROVIDER must be bedrock, anthropic or openai; a local server is openai, with ASSAY_MODEL_URL")
	case endpoint.Model == "":
		return nil, fmt.Errorf("ASSAY_MODEL is not set: give the model's id at %s", name)
	case strings.ContainsFunc(endpoint.Model, unicode.IsControl):
		return nil, errors.New("ASSAY_MODEL has a control character")
	case strings.ContainsFunc(endpoint.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("ASSAY_MODEL_KEY has a space, or another character that no key has")
	}
	var err error
	if endpoint.URL, err = baseURL(endpoint.URL, name == "openai"); err != nil {
		return nil, fmt.Errorf("ASSAY_MODEL_URL %w", err)
	}
	return open(ctx, name, endpoint, read("AWS_REGION"))
}

func open(ctx context.Context, name string, endpoint exchange.Endpoint, region string) (model.Model, error) {
	switch name {
	case "anthropic":
		if endpoint.Key == "" {
			return nil, errors.New("ASSAY_MODEL_KEY is not set, and anthropic needs one")
		}
		return anthropic.New(endpoint), nil
	case "openai":
		if endpoint.Key == "" && (endpoint.URL == "" || strings.HasPrefix(endpoint.URL, openai.OwnURL)) {
			return nil, errors.New("ASSAY_MODEL_KEY is not set: openai needs one, or ASSAY_MODEL_URL for a server that does not")
		}
		return openai.New(endpoint), nil
	default:
		if endpoint.Key != "" {
			return nil, errors.New("ASSAY_MODEL_KEY is set, but bedrock uses AWS credentials: unset it")
		}
		m, err := bedrock.New(ctx, endpoint, region)
		if err != nil {
			return nil, fmt.Errorf("ASSAY_MODEL_PROVIDER is bedrock: %w", err)
		}
		return m, nil
	}
}
