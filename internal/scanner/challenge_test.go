package scanner

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"assay/internal/devtools/practice/challengelab"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
)

func wantScanBehind(t *testing.T, guard http.Handler, counts *challengelab.Counts, kind spec.AuthType) {
	t.Helper()
	cfg := config(serve(t, guard.ServeHTTP))
	cfg.Authentication = &spec.Authentication{Type: kind, Username: challengelab.Username, Password: challengelab.Password}
	s := scan(t, cfg)
	wantComplete(t, s)
	shown, _ := json.Marshal([]any{wantReflection(t, s, cfg), s.Coverage(), s.target.Gate.RequestLog()})
	command := "--" + string(kind) + ` --user \"$ASSAY_TARGET_USER\"`
	if !strings.Contains(string(shown), command) || strings.Contains(string(shown), challengelab.Password) {
		t.Errorf("no %s, or the password, in %s", command, shown)
	}

	counts.WrongPasswords.Store(0) // A check has tried a made-up user.
	cfg.Authentication.Password = "a wrong one"
	err := runPhases(t, open(t, cfg, nil), spec.Phases...)
	if err == nil || !strings.Contains(err.Error(), "Check the user name and the password") || counts.WrongPasswords.Load() > 2 {
		t.Errorf("after %d wrong passwords the scan gave %v", counts.WrongPasswords.Load(), err)
	}
}

func TestASiteBehindDigestIsScanned(t *testing.T) {
	slow.Test(t)
	guard := &challengelab.Digest{Next: echoSite, Algorithm: "SHA-256", Uses: 20}
	wantScanBehind(t, guard, &guard.Counts, spec.AuthDigest)
}

func TestASiteBehindNTLMIsScanned(t *testing.T) {
	slow.Test(t)
	guard := &challengelab.NTLM{Next: echoSite, Scheme: "NTLM"}
	wantScanBehind(t, guard, &guard.Counts, spec.AuthNTLM)
}
