// Package challengelab puts a handler behind the challenges of HTTP authentication, and makes client certificates.
package challengelab

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
)

// The one account.
const (
	Username = "ann"
	Password = "correct-horse-41"
)

// Counts is what a guard has seen.
type Counts struct{ Requests, WrongPasswords atomic.Int32 }

// Digest is a strict guard: a nonce's counts must come in order.
type Digest struct {
	Counts
	Next http.HandlerFunc
	// Algorithm is MD5 or SHA-256, and Uses the number of requests after which a nonce is stale.
	Algorithm string
	Uses      int
	// Revoked makes every password wrong.
	Revoked atomic.Bool

	mu   sync.Mutex
	used map[string]int
}

var digestParameter = regexp.MustCompile(`(\w+)=(?:"((?:[^"\\]|\\.)*)"|([^,]*))`)

func (d *Digest) hash(parts ...string) string {
	text := []byte(strings.Join(parts, ":"))
	if d.Algorithm == "SHA-256" {
		return fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return fmt.Sprintf("%x", md5.Sum(text))
}

func (d *Digest) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.Requests.Add(1)
	admitted, stale := d.judge(r)
	if admitted {
		d.Next(w, r)
		return
	}
	w.Header().Set("WWW-Authenticate", fmt.Sprintf(
		`Basic realm="a, b", Digest realm="staff, all", qop="auth-int, auth", algorithm=%s, nonce=%q, opaque="x", stale=%t`,
		d.Algorithm, rand.Text(), stale))
	w.WriteHeader(http.StatusUnauthorized)
}

func (d *Digest) judge(r *http.Request) (admitted, stale bool) {
	given := map[string]string{}
	for _, m := range digestParameter.FindAllStringSubmatch(r.Header.Get("Authorization"), -1) {
		given[m[1]] = m[2] + m[3]
	}
	if given["username"] != Username || given["opaque"] != "x" {
		return false, false
	}
	nonce, secret := given["nonce"], d.hash(Username, "staff, all", Password)
	if d.Revoked.Load() || given["response"] != d.hash(secret, nonce, given["nc"], given["cnonce"], "auth", d.hash(r.Method, r.RequestURI)) {
		d.WrongPasswords.Add(1)
		return false, false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.used == nil {
		d.used = map[string]int{}
	}
	d.used[nonce]++
	stale = d.used[nonce] > d.Uses
	return !stale && given["nc"] == fmt.Sprintf("%08x", d.used[nonce]), stale
}
