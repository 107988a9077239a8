package exchange

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"assay/internal/platform/model"
)

// Failure is a provider's answer that is not a reply.
type Failure struct {
	Status int
	// Code is the provider's name for it, and may be "".
	Code, Message string
	retryAfter    time.Duration
}

func (f *Failure) Error() string {
	text := fmt.Sprintf("the model's provider answered %d", f.Status)
	switch {
	case f.Status == http.StatusUnauthorized: // whose message may quote a part of the key
		return text + ": the key is missing or wrong"
	case f.Status/100 == 3:
		return text + ": a redirect, which is not followed"
	case f.Message == "" && f.Code == "":
		return text
	}
	return text + ": " + excerpt(cmp.Or(f.Message, f.Code))
}

// overflowPhrases are how providers say that a prompt is too long. Only OpenAI has a code for an overflow, so words must serve.
//
//go:embed overflow.txt
var overflowPhrases string

var (
	overflow   = AnyPhrase(overflowPhrases)
	quotaSpent = regexp.MustCompile(`insufficient_quota|spend_limit_reached`)
)

// AnyPhrase compiles regular expressions, one to a line, into one that ignores case.
func AnyPhrase(lines string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + regexp.MustCompile(`\r?\n`).ReplaceAllString(strings.TrimSpace(lines), "|"))
}

// Fault sorts the failure.
func (f *Failure) Fault() model.Fault {
	const overloaded = 529
	switch {
	case f.Status == http.StatusRequestEntityTooLarge:
		return model.TooLong
	case quotaSpent.MatchString(f.Code):
		return model.Rejected
		// for a minute's quota, so that no wait helps
	case f.Status == http.StatusTooManyRequests && !strings.HasPrefix(f.Message, "Request too large"):
		return model.Busy
	case overflow.MatchString(f.Code + " " + f.Message):
		return model.TooLong
	case f.Status == http.StatusConflict, f.Status == http.StatusServiceUnavailable, f.Status == overloaded,
		f.Code == "ServiceQuotaExceededException":
		return model.Busy
	case f.Status == http.StatusRequestTimeout, f.Status == http.StatusFailedDependency, f.Status >= 500, f.Status < 300:
		return model.Unanswered
	}
	return model.Rejected
}

// RejectedFor says whether err is a rejection, which costs nothing, that mentions a feature.
func RejectedFor(err error, feature string) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Fault() == model.Rejected && strings.Contains(strings.ToLower(failure.Message), feature)
}

// ErrUnreadable is a successful answer that holds no reply.
var ErrUnreadable = errors.New("the model's reply could not be read")

// Explain gives the error that the port promises, for one from an SDK that uses a Client.
func Explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return &model.Error{Fault: failure.Fault(), Reason: failure.Error(), RetryAfter: failure.retryAfter}
	}
	if known, ok := errors.AsType[*model.Error](err); ok {
		return known
	}
	return &model.Error{Fault: model.Unanswered, Reason: ErrUnreadable.Error()} // a decoder's own words may quote the reply
}

// errorBody is every provider's error body. Its error is another, or only a message.
type errorBody struct {
	Error         json.RawMessage
	Message, Type string
	// Code is a name, or a status.
	Code    json.RawMessage
	Details struct {
		ErrorCode string `json:"error_code"`
	}
}

func readComplaint(body []byte) (c errorBody) {
	_ = json.Unmarshal(body, &c) // a proxy's page, or a field of another type, only leaves less to say
	if inner := c.Error; json.Unmarshal(inner, &c.Message) != nil {
		_ = json.Unmarshal(inner, &c)
	}
	return c
}

func readFailure(request *http.Request, response *http.Response, body []byte) *Failure {
	said := readComplaint(body)
	var code string
	_ = json.Unmarshal(said.Code, &code) // a number adds nothing to the status
	exception, _, _ := strings.Cut(response.Header.Get("X-Amzn-Errortype"), ":")
	return &Failure{
		Status: response.StatusCode, retryAfter: retryAfter(response.Header),
		Code:    withoutCredentials(cmp.Or(exception, said.Details.ErrorCode, code, said.Type), request),
		Message: withoutCredentials(said.Message, request),
	}
}

// failureInside finds the error that a gateway sends after it has promised success.
func failureInside(request *http.Request, response *http.Response, body []byte) error {
	said := readComplaint(body)
	if len(said.Error) == 0 || said.Message == "" {
		return nil
	}
	failure := readFailure(request, response, body)
	if status, err := strconv.Atoi(string(said.Code)); err == nil && status >= 400 && status < 600 {
		failure.Status = status
	}
	return failure
}

func retryAfter(header http.Header) time.Duration {
	var seconds float64
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = milliseconds / 1000
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = time.Until(at).Seconds()
	} else {
		seconds, _ = strconv.ParseFloat(header.Get("Retry-After"), 64) // unreadable is none
	}
	if seconds > 0 {
		return time.Duration(min(seconds, 24*60*60) * float64(time.Second))
	}
	return 0
}
