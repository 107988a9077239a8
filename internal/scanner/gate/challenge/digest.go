package challenge

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/icholy/digest"

	"assay/internal/scanner/endpoint"
)

const maxNonces = 1000

// Digest answers by RFC 7616. It passes each answer to learn, since a password can be guessed from one.
func Digest(username, password string, learn func(answer string)) *Responder {
	user := &digestUser{username: username, password: password, learn: learn, uses: map[string]int{}}
	return newResponder("Digest", func() conversation { return &digestConversation{digestUser: user} })
}

type digestUser struct {
	username, password string
	learn              func(string)

	mu sync.Mutex
	// uses is by nonce, since a server may give several conversations the same one.
	uses map[string]int
}

func (u *digestUser) count(nonce string) int {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.uses[nonce] == 0 && len(u.uses) >= maxNonces {
		clear(u.uses)
	}
	u.uses[nonce]++
	return u.uses[nonce]
}

type digestConversation struct {
	*digestUser
	challenge *digest.Challenge
}

func (c *digestConversation) send(req Request, send Send) (*endpoint.Response, error) {
	if c.challenge == nil {
		return send(nil, req.Header)
	}
	answer, err := digest.Digest(c.challenge, digest.Options{
		Method: req.Method, URI: req.URI, Count: c.count(c.challenge.Nonce), Username: c.username, Password: c.password,
	})
	if err != nil {
		return nil, fmt.Errorf("answering the challenge: %w", err)
	}
	c.learn(answer.Response)
	return send(nil, withAuthorization(req.Header, answer.String()))
}

// read takes the first that it can answer, since a server lists them by preference.
func (c *digestConversation) read(resp *endpoint.Response) (string, bool) {
	for _, o := range offers(resp) {
		challenge, err := digest.ParseChallenge(o.scheme + " " + strings.Join(o.parts, ", "))
		if err != nil {
			continue
		}
		if slices.ContainsFunc(challenge.QOP, func(qop string) bool { return strings.TrimSpace(qop) == "auth" }) {
			challenge.QOP = []string{"auth"}
		} else if len(challenge.QOP) > 0 {
			continue
		}
		if digest.CanDigest(challenge) {
			c.challenge = challenge
			return challenge.Realm, true
		}
	}
	return "", false
}

// answer tries once more if the nonce went stale while the answer waited its turn.
func (c *digestConversation) answer(req Request, send Send) (*endpoint.Response, error) {
	resp, err := c.send(req, send)
	if err == nil && resp.Status == http.StatusUnauthorized {
		if _, ok := c.read(resp); ok && c.challenge.Stale {
			req.Header = withCookies(req.Header, resp)
			return c.send(req, send)
		}
	}
	return resp, err
}

func (c *digestConversation) forget() { c.challenge = nil }
