package accesslab

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// tokenOf gives the one token that stands for a user. Only its payload means anything.
func tokenOf(id int) string {
	encode := func(part string) string { return base64.RawURLEncoding.EncodeToString([]byte(part)) }
	user := strconv.Itoa(id)
	return encode(`{"alg":"ES256"}`) + "." + encode(`{"sub":"`+user+`"}`) + "." + encode("the signature of user "+user)
}

// Baskets is an API that leads no user to a real record, so that only the owner's id in one shows whose it is.
func Baskets() lab.Lab {
	bearer := func(id int) spec.Authentication {
		return spec.Authentication{Type: spec.AuthBearer, Token: tokenOf(id)}
	}
	return lab.Define(lab.Lab{
		Name: "record-ids", New: newBaskets,
		Configure: func(scan *spec.Scan) {
			scan.Authentication = new(bearer(1))
			scan.Identities = []spec.Identity{{Name: "bob", Role: spec.RoleUser, Authentication: bearer(2)}}
		},
	})
}

func newBaskets(o lab.Options) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", lab.Static(`<h1>The canteen</h1><a href="/api/baskets/0">A basket</a><a href="/api/reviews/1">A review</a>`))
	record := func(kind string, shared bool) {
		mux.HandleFunc("GET /api/"+kind+"/{id}", func(w http.ResponseWriter, r *http.Request) {
			token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			switch owner, err := strconv.Atoi(r.PathValue("id")); {
			case token != tokenOf(1) && token != tokenOf(2):
				http.Error(w, "Sign in.", http.StatusUnauthorized)
			case err == nil && owner == 0:
				lab.JSON(w, http.StatusOK, `{"about": "nothing yet"}`)
			case err != nil || (token != tokenOf(owner) && !shared):
				http.NotFound(w, r)
			default:
				lab.JSON(w, http.StatusOK, fmt.Sprintf(`{"UserId": %d, "about": "soup"}`, owner))
			}
		})
	}
	record("baskets", o.Flawed)
	record("reviews", true)
	return lab.Hardened(mux)
}
