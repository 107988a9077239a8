package provider

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/platform/model/openai"
)

var versionSegment = regexp.MustCompile(`/v\d+\w*(/|$)`)

// baseURL turns an address as people write it into the base that an SDK
// expects: versioned for OpenAI's, and without /v1 for the others. A final /responses is kept.
func baseURL(written string, versioned bool) (string, error) {
	if written == "" {
		return "", nil
	}
	address, err := url.Parse(written)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("must be an http or https address, such as http://127.0.0.1:11434/v1")
	}
	if address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return "", errors.New("must have no user, query or fragment; a key goes in ASSAY_MODEL_KEY")
	}
	path := strings.TrimRight(address.EscapedPath(), "/")
	switch base, whole := strings.CutSuffix(path, "/chat/completions"); {
	case !versioned:
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/v1/messages"), "/v1")
	case whole:
		path = base
	case !strings.HasSuffix(path, openai.ResponsesPath) && !versionSegment.MatchString(path):
		path += "/v1"
	}
	return address.Scheme + "://" + strings.ToLower(address.Host) + path, nil
}
