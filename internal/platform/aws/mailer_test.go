package aws_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"assay/internal/platform"
	"assay/internal/platform/aws"
	"assay/internal/platform/mail"
	"assay/internal/platform/porttest"
)

func TestOnlyARejectionBySESIsFinal(t *testing.T) {
	for kind, final := range map[string]bool{"MessageRejected": true, "BadRequestException": true, "SendingPausedException": false} {
		ses := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var call struct {
				Content struct{ Raw struct{ Data []byte } }
			}
			if err := json.NewDecoder(r.Body).Decode(&call); err != nil || len(call.Content.Raw.Data) == 0 {
				t.Errorf("no raw message: %v", err)
			}
			w.Header().Set("X-Amzn-Errortype", kind)
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, "{}")
		})
		mailer := aws.Session{Config: sdkConfig(t, ses)}.Mailer(porttest.Must(mail.ParseSender("reports@assay.test")))
		if err := mailer.Send(t.Context(), platform.Message{To: "ana@acme.test"}); err == nil ||
			errors.Is(err, platform.ErrMailRefused) != final {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestTheSDKDoesNotResendAMessageThatMayHaveGone(t *testing.T) {
	var calls atomic.Int32
	ses := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	mailer := aws.Session{Config: sdkConfig(t, ses)}.Mailer(porttest.Must(mail.ParseSender("reports@assay.test")))
	if err := mailer.Send(t.Context(), platform.Message{To: "ana@acme.test"}); err == nil || calls.Load() != 1 {
		t.Errorf("%d calls gave %v", calls.Load(), err)
	}
}
