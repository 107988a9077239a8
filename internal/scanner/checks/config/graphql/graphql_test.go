package graphql_test

import (
	"fmt"
	"net/http"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/graphql"
)

func answering(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func TestIntrospection(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: graphql.Introspection(), Path: "/graphql",
		Flawed: answering(`{"data":{"__schema":{"queryType":{"fields":[{"name":"books"}]}}}}`),
		Sound:  answering(`{"errors":[{"message":"introspection is off"}]}`),
	})
}
