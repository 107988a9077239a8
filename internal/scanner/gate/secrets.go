package gate

import (
	"net/http"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/redact"
)

// observeSecrets teaches the redactor what an exchange shows of the target's secrets. resp may be nil.
// The reply to a probe is read only if it becomes evidence, since it is mostly that of the working request.
func (g *Gate) observeSecrets(req endpoint.Request, resp *endpoint.Response) {
	if g.login != nil {
		g.redactor.NoteLogin(req.URL + "\n" + string(req.Body))
	}
	if resp == nil || req.Probe {
		return
	}
	page := ""
	if req.Method == http.MethodGet && g.login == nil && req.Token == nil {
		page = req.URL
	}
	g.redactor.Observe(page, resp.Header, resp.Body)
}

// observeGiven does the same for the texts of the scan's own from which requests are made.
func observeGiven(redactor *redact.Redactor, cfg spec.Scan) {
	redactor.Observe("", nil, []byte(cfg.Target))
	if description := cfg.APIDescription; description != nil {
		redactor.Observe("", nil, []byte(description.URL))
		redactor.Observe("", nil, spec.Unquoted(description.Content))
		redactor.Observe("", nil, spec.Unquoted(description.Environment))
	}
}
