package jwt

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"time"

	jose "github.com/golang-jwt/jwt/v5"
)

//go:embed secrets.txt
var secretFile string

var encoding = base64.RawURLEncoding

// token is a signed JSON Web Token. Its members keep their own bytes.
type token struct {
	header, claims map[string]json.RawMessage
	// signed is the text that signature covers.
	signed    string
	signature []byte
}

func parse(text string) (token, bool) {
	parts := strings.Split(text, ".")
	if len(parts) != 3 {
		return token{}, false
	}
	t := token{signed: parts[0] + "." + parts[1]}
	for i, into := range []*map[string]json.RawMessage{&t.header, &t.claims} {
		decoded, err := encoding.DecodeString(parts[i])
		if err != nil || json.Unmarshal(decoded, into) != nil || *into == nil {
			return token{}, false
		}
	}
	var err error
	t.signature, err = encoding.DecodeString(parts[2])
	return t, err == nil && t.algorithm() != ""
}

func (t token) algorithm() string {
	var name string
	_ = json.Unmarshal(t.header["alg"], &name) // Anything but a string names none.
	return name
}

func (t token) expiry() (time.Time, bool) {
	seconds, err := strconv.ParseFloat(string(t.claims["exp"]), 64)
	return time.Unix(int64(seconds), 0), err == nil && seconds > 0
}

// with gives the token with one claim set to a JSON value.
func (t token) with(name, value string) token {
	t.claims = maps.Clone(t.claims)
	t.claims[name] = json.RawMessage(value)
	return t
}

// unsigned gives the header, naming algorithm, and the claims.
func (t token) unsigned(algorithm string) string {
	header := maps.Clone(t.header)
	header["alg"] = json.RawMessage(strconv.Quote(algorithm))
	first, _ := json.Marshal(header) // Both were read from JSON.
	second, _ := json.Marshal(t.claims)
	return encoding.EncodeToString(first) + "." + encoding.EncodeToString(second)
}

func (t token) signedWith(method *jose.SigningMethodHMAC, key []byte) string {
	text := t.unsigned(method.Alg())
	signature, _ := method.Sign(text, key) // HMAC takes any bytes as its key.
	return text + "." + encoding.EncodeToString(signature)
}

// wellKnownSecrets are the defaults of tutorials, generators and sample configurations, and the empty one.
var wellKnownSecrets = strings.Split(secretFile, "\n")

// wellKnownKey finds the token's key among the well-known ones. It sends nothing.
func (t token) wellKnownKey() (method *jose.SigningMethodHMAC, key []byte, found bool) {
	method, symmetric := jose.GetSigningMethod(t.algorithm()).(*jose.SigningMethodHMAC)
	if !symmetric {
		return nil, nil, false
	}
	for _, secret := range wellKnownSecrets {
		for _, key := range keysOf(secret) {
			if method.Verify(t.signed, t.signature, key) == nil {
				return method, key, true
			}
		}
	}
	return nil, nil, false
}

// keysOf gives a secret as it stands, as the libraries read it that take it for base64, and as applications encode it for those.
func keysOf(secret string) [][]byte {
	const quantum = 4
	keys := [][]byte{[]byte(secret), []byte(base64.StdEncoding.EncodeToString([]byte(secret)))}
	for _, text := range []string{secret, secret[:len(secret)-len(secret)%quantum]} {
		if decoded, err := base64.RawStdEncoding.DecodeString(text); err == nil {
			keys = append(keys, decoded)
		}
	}
	return keys
}
