package challengelab

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"golang.org/x/crypto/md4" //nolint:staticcheck // NTLM is defined by it.
)

// NTLM is a guard that logs in a connection, by NTLMv2.
type NTLM struct {
	Counts
	Next http.HandlerFunc
	// Scheme is NTLM or Negotiate.
	Scheme string

	// challenges and loggedIn are by the connection's remote address.
	challenges, loggedIn sync.Map
}

// Places in a message, by MS-NLMP.
const (
	typeAt, responseAt, domainAt = 8, 20, 28
	headerBytes                  = 64
)

func (n *NTLM) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.Requests.Add(1)
	message, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Authorization"), n.Scheme+" ")) // Anything else is none.
	offer := n.Scheme
	if len(message) > typeAt && message[typeAt] == 1 {
		nonce := []byte(rand.Text()[:8])
		n.challenges.Store(r.RemoteAddr, nonce)
		n.loggedIn.Delete(r.RemoteAddr)
		const flags = "\x01\x02\x08\x00" // Unicode, NTLM and extended session security
		offer += " " + base64.StdEncoding.EncodeToString(
			slices.Concat([]byte("NTLMSSP\x00\x02\x00\x00\x00"), make([]byte, 8), []byte(flags), nonce, make([]byte, 16)))
	} else if len(message) > headerBytes {
		if nonce, asked := n.challenges.LoadAndDelete(r.RemoteAddr); asked && proves(message, nonce.([]byte)) {
			n.loggedIn.Store(r.RemoteAddr, true)
		} else {
			n.WrongPasswords.Add(1)
		}
	}
	if _, ok := n.loggedIn.Load(r.RemoteAddr); ok {
		n.Next(w, r)
		return
	}
	w.Header().Set("WWW-Authenticate", offer)
	w.WriteHeader(http.StatusUnauthorized)
}

func proves(message, nonce []byte) bool {
	field := func(at int) []byte {
		return message[binary.LittleEndian.Uint32(message[at+4:]):][:binary.LittleEndian.Uint16(message[at:])]
	}
	wide := func(text string) []byte {
		encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text))) // Its size is fixed.
		return encoded
	}
	mac := func(key []byte, parts ...[]byte) []byte {
		h := hmac.New(md5.New, key)
		h.Write(slices.Concat(parts...))
		return h.Sum(nil)
	}
	secret := md4.New()
	secret.Write(wide(Password))
	key, response := mac(secret.Sum(nil), wide(strings.ToUpper(Username)), field(domainAt)), field(responseAt)
	return hmac.Equal(response[:md5.Size], mac(key, nonce, response[md5.Size:]))
}
