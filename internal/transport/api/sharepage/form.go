package sharepage

import (
	"net/http"

	"assay/internal/domain/report/share"
)

// Form is the fields that the pages post.
type Form struct {
	Password string `json:"password,omitempty"`
	Email    string `json:"email,omitempty" doc:"For a link with allowed domains."`
	Code     string `json:"code,omitempty" doc:"The mailed code, together with email. It needs no password."`
}

// ReadForm gives no answers for a form that is malformed or too large.
func ReadForm(w http.ResponseWriter, r *http.Request) share.Answers {
	const maxBytes = 8 << 10
	r.Body = http.MaxBytesReader(w, r.Body, maxBytes)
	return share.Answers{Password: r.PostFormValue("password"), Address: r.PostFormValue("email"), Code: r.PostFormValue("code")}
}
