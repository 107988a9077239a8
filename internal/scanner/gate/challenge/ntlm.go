package challenge

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"github.com/Azure/go-ntlmssp"

	"assay/internal/scanner/endpoint"
)

// NTLM answers by NTLMv2. The username may be DOMAIN\user or user@domain. learn is as for Digest.
func NTLM(username, password string, learn func(answer string)) *Responder {
	return newResponder("NTLM", func() conversation {
		return &ntlmConversation{username: username, password: password, learn: learn, connection: new(Connection)}
	})
}

type ntlmConversation struct {
	username, password string
	learn              func(string)
	connection         *Connection
	// scheme is NTLM, or Negotiate, which takes the same messages.
	scheme string
}

func (c *ntlmConversation) send(req Request, send Send) (*endpoint.Response, error) {
	return send(c.connection, req.Header)
}

func (c *ntlmConversation) read(resp *endpoint.Response) (string, bool) {
	for _, scheme := range []string{"NTLM", "Negotiate"} {
		if _, offered := offerOf(resp, scheme); offered {
			c.scheme = scheme
			return "", true
		}
	}
	return "", false
}

func (c *ntlmConversation) answer(req Request, send Send) (*endpoint.Response, error) {
	negotiate, err := ntlmssp.NewNegotiateMessage("", "")
	if err != nil {
		return nil, fmt.Errorf("answering the challenge: %w", err)
	}
	resp, err := send(c.connection, withAuthorization(req.Header, c.scheme+" "+base64.StdEncoding.EncodeToString(negotiate)))
	if err != nil || resp.Status != http.StatusUnauthorized {
		return resp, err
	}
	answer, ok := c.authenticate(resp)
	if !ok {
		return resp, nil
	}
	c.learn(answer)
	return send(c.connection, withAuthorization(withCookies(req.Header, resp), c.scheme+" "+answer))
}

// authenticate gives the third message, if the reply has a second that can be answered.
func (c *ntlmConversation) authenticate(resp *endpoint.Response) (string, bool) {
	o, _ := offerOf(resp, c.scheme)
	challenge, err := base64.StdEncoding.DecodeString(strings.Join(o.parts, ""))
	if err != nil {
		return "", false
	}
	message, err := ntlmssp.NewAuthenticateMessage(challenge, c.username, c.password, nil)
	return base64.StdEncoding.EncodeToString(message), err == nil
}

// forget has nothing to do, since send repeats no answer.
func (c *ntlmConversation) forget() {}
