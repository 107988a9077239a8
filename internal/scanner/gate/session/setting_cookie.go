package session

import (
	"encoding/json"
	"net/http"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/redact"
)

// mostSettings is less than the values that are read of one cookie, so that none goes unseen.
const mostSettings = 8

// holdsSettings recognises JSON or XML whose every value is short, and of which no name suggests a user or a credential.
func (c Cookie) holdsSettings() bool {
	t := endpoint.Template{Header: http.Header{"Cookie": {c.Name + "=" + c.Value}}}
	members := t.Wrapped(endpoint.Input{In: endpoint.Cookie, Name: c.Name})
	for _, in := range members {
		holder, path, isMember := strings.Cut(in.Name, " > /")
		// What follows a document may be its signature.
		document := t.Value(endpoint.Input{In: in.In, Name: holder})
		isMember = isMember && (json.Valid([]byte(document)) || strings.HasSuffix(document, ">"))
		for _, name := range append(endpoint.NameParts(path), c.Name) {
			identifies := lexicon.ReadName(name).Has(lexicon.Identifier, lexicon.Account, lexicon.Email) || redact.IsIdentityName(name)
			if !isMember || len(t.Value(in)) >= opaqueLength || identifies || redact.IsSessionName(name) || redact.MayBeSecretName(name) {
				return false
			}
		}
	}
	return len(members) > 0 && len(members) <= mostSettings
}
