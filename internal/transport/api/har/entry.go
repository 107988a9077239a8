package har

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/outcome"
)

// unknown is the format's value for a size that was not recorded.
const unknown = -1

type entry struct {
	StartedDateTime string         `json:"startedDateTime"`
	Time            float64        `json:"time"`
	Request         request        `json:"request"`
	Response        response       `json:"response"`
	Cache           struct{}       `json:"cache"`
	Timings         timings        `json:"timings"`
	Effect          outcome.Effect `json:"_effect"`
}

// message is what a request and a response share. The log does not record the version of HTTP.
type message struct {
	HTTPVersion string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	message
	QueryString []pair    `json:"queryString"`
	PostData    *postData `json:"postData,omitempty"`
}

type response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	message
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type postData struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
}

type content struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
}

type timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

func entryOf(sent outcome.SentRequest) entry {
	blank := message{Cookies: []pair{}, Headers: []pair{}, HeadersSize: unknown, BodySize: unknown}
	milliseconds := float64(sent.Elapsed/time.Microsecond) / 1000
	e := entry{
		StartedDateTime: sent.At.UTC().Format("2006-01-02T15:04:05.000Z"), Time: milliseconds,
		Timings: timings{Wait: milliseconds}, Effect: sent.Effect,
		Request: request{Method: sent.Method, URL: sent.URL, message: blank, QueryString: queryOf(sent.URL)},
		Response: response{Status: sent.Status, StatusText: http.StatusText(sent.Status), message: blank,
			Content: content{sent.ReplyBytes, sent.MediaType}},
	}
	mimeType := ""
	for _, name := range slices.Sorted(maps.Keys(sent.Headers)) {
		e.Request.Headers = append(e.Request.Headers, pair{name, sent.Headers[name]})
		if strings.EqualFold(name, "Content-Type") {
			mimeType = sent.Headers[name]
		}
	}
	if sent.Body != "" {
		e.Request.PostData = &postData{mimeType, sent.Body}
	}
	return e
}

// queryOf keeps the order of the pairs, and leaves as it is what cannot be decoded: a probe, or the end of an address that was cut.
func queryOf(address string) []pair {
	decoded := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	pairs := []pair{}
	_, query, _ := strings.Cut(address, "?")
	for part := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(part, "="); part != "" {
			pairs = append(pairs, pair{decoded(name), decoded(value)})
		}
	}
	return pairs
}
