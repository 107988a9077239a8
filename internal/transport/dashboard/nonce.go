package dashboard

import "assay/internal/domain/account"

// nonceCaller is for a form whose answer shows a secret, and so cannot redirect.
// The form holds a nonce, by which reloading that answer creates nothing more and gets no secret.
func nonceCaller(c *call) account.Caller {
	caller := c.caller
	if c.posted("nonce") != "" {
		caller.Idempotency = &account.Idempotency{Key: c.request.URL.Path + "?" + c.request.PostForm.Encode()}
	}
	return caller
}
