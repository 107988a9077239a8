package ticket

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/platform/netguard"
)

// trackerError is why a tracker did not do what was asked, in words that are safe to show.
type trackerError struct {
	reason string
	// field is the setting to blame, if one is.
	field string
	// temporary is set when a later attempt may work, and wait when the tracker said how much later.
	temporary bool
	wait      time.Duration
	// uncertain is set when the request may have taken effect.
	uncertain bool
}

func (t *trackerError) Error() string { return t.reason }

// unanswered is the error of a request that got no whole reply.
func (l connection) unanswered(err error, connected bool) *trackerError {
	if refusal, ok := errors.AsType[*netguard.RefusedError](err); ok {
		if refusal.Final {
			return &trackerError{reason: refusal.Error()}
		}
		return &trackerError{reason: fmt.Sprintf("%s; the operator can allow it with --allow-egress %s", refusal, refusal.Host)}
	}
	why := "the connection failed"
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		why = "its name does not resolve"
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		why = "its certificate is not trusted"
	} else if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		why = "it took too long"
	}
	return &trackerError{reason: fmt.Sprintf("%s gave no answer: %s", l.URL, why), temporary: true, uncertain: connected}
}

// malformed is the error of a reply that claims success and makes no sense.
func (l connection) malformed() *trackerError {
	return &trackerError{reason: fmt.Sprintf("%s does not answer as the API of %s does", l.URL, l.Kind.Name()),
		temporary: true, uncertain: true}
}

// refused is the error of a reply that is no success.
func (l connection) refused(response *http.Response, said string) *trackerError {
	status, place := response.StatusCode, map[Kind]string{GitHub: "repository", Jira: "project_key"}[l.Kind]
	wait := l.waitAsked(response.Header)
	var t trackerError
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden &&
		(wait > 0 || strings.Contains(strings.ToLower(said), "rate limit")):
		t = trackerError{reason: "is limiting the token's requests", field: "token", temporary: true, wait: cmp.Or(wait, time.Minute)}
	case status >= 500, status == http.StatusRequestTimeout:
		t = trackerError{reason: "failed", temporary: true, wait: wait, uncertain: true}
	case status == http.StatusUnauthorized:
		t = trackerError{reason: "does not accept the token, which may be wrong, expired or revoked", field: "token"}
		if l.Kind == Jira {
			t.reason = "does not accept the token for " + l.Email + "; it may be wrong, expired, revoked or one with scopes"
		}
	case status == http.StatusForbidden:
		t = trackerError{reason: "does not let the token file issues in " + l.Destination(), field: "token"}
	case status == http.StatusNotFound:
		t = trackerError{reason: fmt.Sprintf("at %s has no %s that the token can see", l.URL, l.Destination()), field: place}
	case status == http.StatusGone && l.Kind == GitHub:
		t = trackerError{reason: "has issues turned off in " + l.Destination(), field: place}
	case status < 400:
		t = trackerError{reason: fmt.Sprintf("redirects, so %s or the site has moved: give the tracker its new name", l.Destination())}
	default:
		t = trackerError{reason: "refused the request"}
	}
	t.reason = fmt.Sprintf("%s %s (%s)", l.Kind.Name(), t.reason, strings.TrimSuffix(fmt.Sprintf("%d: %s", status, said), ": "))
	return &t
}

// waitAsked gives how long a reply says to stay away, up to a day, or 0.
func (l connection) waitAsked(header http.Header) time.Duration {
	var wait time.Duration
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = at.Sub(l.now())
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil &&
		header.Get("X-Ratelimit-Remaining") == "0" {
		wait = time.Unix(reset, 0).Sub(l.now())
	} else {
		return 0
	}
	return min(max(wait, time.Second), 24*time.Hour)
}

// explanation joins the messages of an error reply. Its errors are a list at GitHub and an object at Jira.
func explanation(body []byte) string {
	var reply struct {
		Message       string
		ErrorMessages []string
		Errors        json.RawMessage
	}
	if json.Unmarshal(body, &reply) != nil {
		return ""
	}
	parts := append([]string{reply.Message}, reply.ErrorMessages...)
	var listed []struct{ Field, Code, Message string }
	var named map[string]string
	if json.Unmarshal(reply.Errors, &listed) == nil {
		for _, e := range listed {
			parts = append(parts, cmp.Or(e.Message, e.Field+" "+e.Code))
		}
	} else if json.Unmarshal(reply.Errors, &named) == nil {
		for _, field := range slices.Sorted(maps.Keys(named)) {
			parts = append(parts, field+": "+named[field])
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}
