package endpoint

import (
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Response is a reply, unredacted, with what it takes to repeat its request.
type Response struct {
	Status int
	Header http.Header
	// Body is decompressed, and cut off at the byte and time limits.
	// Truncated is also set when it could not be decompressed.
	Body      []byte
	Truncated bool
	// Elapsed runs from sending to the end of the body, without time spent pacing.
	Elapsed time.Duration
	// Credentials names each secret that the gate added. A Cookie
	// placeholder stands for the cookies that follow the request's own.
	Credentials []Placeholder
	// InsecureTLS and CustomCA say how an HTTPS target's certificate was accepted.
	InsecureTLS bool
	CustomCA    bool
	// ClientCertificate is set when the scan had one to offer.
	ClientCertificate bool
}

// Placeholder stands for one secret header or query parameter in a record or a shell command.
// Its value is Prefix followed by the content of Variable.
type Placeholder struct {
	Header string `json:"header"`
	// Parameter is set in place of Header.
	Parameter string `json:"parameter,omitempty"`
	// Scheme is set when the header is computed by that scheme, such as Digest, and Variable holds username:password.
	Scheme string `json:"scheme,omitempty"`
	// Prefix is not secret, such as "Bearer ".
	Prefix string `json:"prefix,omitempty"`
	// Variable is a valid shell variable name.
	Variable string `json:"variable"`
	// Acquired is set when the user gave none of the value: the target issued it.
	Acquired bool `json:"acquired,omitempty"`
}

// MediaType is the declared content type in lower case, without parameters.
func (r *Response) MediaType() string { return MediaType(r.Header) }

// IsHTML reports whether a browser would render the body as a page.
func (r *Response) IsHTML() bool {
	switch r.MediaType() {
	case "text/html", "application/xhtml+xml":
		return true
	case "":
		return len(r.Body) > 0 && strings.HasPrefix(http.DetectContentType(r.Body), "text/html")
	default:
		return false
	}
}

// IsRedirect reports whether the reply sends a browser to its Location.
func (r *Response) IsRedirect() bool {
	return r.Status >= 300 && r.Status < 400 && r.Header.Get("Location") != ""
}

// Charset names the body's encoding, by its byte-order mark, header or meta element.
func (r *Response) Charset() string {
	_, name, certain := charset.DetermineEncoding(r.Body, r.Header.Get("Content-Type"))
	// Detection reads only the first kilobyte, and falls back to windows-1252.
	if !certain && name == "windows-1252" && utf8.Valid(r.Body) {
		return "utf-8"
	}
	return name
}

// Text decodes the body by its Charset.
func (r *Response) Text() string {
	encoding, name := charset.Lookup(r.Charset())
	if name == "utf-8" || encoding == nil {
		return strings.TrimPrefix(string(r.Body), "\ufeff")
	}
	text, err := encoding.NewDecoder().Bytes(r.Body)
	if err != nil {
		return string(r.Body)
	}
	return strings.TrimPrefix(string(text), "\ufeff")
}

// MediaType gives a header's content type in lower case, without parameters.
func MediaType(h http.Header) string {
	name, _, _ := strings.Cut(h.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(name))
}
