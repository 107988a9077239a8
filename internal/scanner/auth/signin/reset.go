package signin

import (
	"net/http"
	"net/url"

	"assay/internal/scanner/endpoint"
)

// NewPasswordOn gives the request by which the page at address sets a password.
// A login form, which names an account or speaks of logging in, is not one.
func NewPasswordOn(address string, reply *endpoint.Response, password string) (endpoint.Request, bool) {
	base, err := url.Parse(address)
	if err != nil || reply.Status != http.StatusOK {
		return endpoint.Request{}, false
	}
	for _, f := range readPage(base, reply).forms {
		fields := f.all(field.isPassword)
		if len(fields) == 0 || len(fields) > 2 || f.method != http.MethodPost || f.mentionsLogin() || len(f.all(field.takesText)) > 0 {
			continue
		}
		for _, each := range fields {
			each.value = password
		}
		return f.request(), true
	}
	return endpoint.Request{}, false
}
