package share_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/reporttest"
	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
)

func TestLifetimes(t *testing.T) {
	const day = 24 * time.Hour
	f := reporttest.New(t)
	shared := f.Generate(report.Request{})
	for text, want := range map[string]time.Duration{
		"": 7 * day, "30m": 30 * time.Minute, " 12H ": 12 * time.Hour, "7 days": 7 * day, "1 week": 7 * day, "2w": 14 * day,
		"0d": 0, "-1d": 0, "7": 0, "1.5h": 0, "3 months": 0, "soon": 0,
	} {
		link, err := f.Shares.Create(t.Context(), f.Owner, shared.ID, share.Request{ExpiresIn: text})
		if got := link.ExpiresAt.Sub(link.CreatedAt); got != want || want == 0 && problem.CodeOf(err) != problem.Validation {
			t.Errorf("%q gives %s, want %s: %v", text, got, want, err)
		}
	}
	long := porttest.Must(f.Shares.Create(t.Context(), f.Owner, shared.ID, share.Request{ExpiresIn: "999999999999999999w"}))
	if !long.ExpiresAt.Equal(shared.ExpiresAt) {
		t.Errorf("the link ends at %s, and its report at %s", long.ExpiresAt, shared.ExpiresAt)
	}
}

func TestCreationIsRefusedWithTheReason(t *testing.T) {
	f := reporttest.New(t)
	id := f.Generate(report.Request{}).ID
	expect := func(reportID, word string, domains ...string) {
		t.Helper()
		if _, err := f.Shares.Create(t.Context(), f.Owner, reportID, share.Request{AllowedDomains: domains}); err == nil ||
			!strings.Contains(err.Error(), word) {
			t.Errorf("%q: got %v, want %q", domains, err, word)
		}
	}
	for _, domain := range []string{"", "com", "ann@example.test", "*.example.test", "example..test"} {
		expect(id, "allowed_domains[0]", domain)
	}
	expect(f.Ask(report.Request{}).ID, "still generating")
	f.Shares.Mail = nil
	expect(id, "needs mail", "example.test")
}

func TestSecretsAreShownOnceAndNeverStored(t *testing.T) {
	f := reporttest.New(t)
	id := f.Generate(report.Request{}).ID
	f.Owner.Idempotency = &account.Idempotency{Key: "k", Request: "r"}
	first := porttest.Must(f.Shares.Create(t.Context(), f.Owner, id, share.Request{PasswordProtected: true}))
	again := porttest.Must(f.Shares.Create(t.Context(), f.Owner, id, share.Request{PasswordProtected: true}))
	if again.ID != first.ID || again.URL != "" || again.Password != "" {
		t.Errorf("the repeated request gives %+v", again)
	}
	var stored []byte
	porttest.OK(t, filepath.WalkDir(f.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			stored = append(stored, porttest.Must(os.ReadFile(path))...)
		}
		return err
	}))
	for text, want := range map[string]bool{first.ID: true, first.Password: false, strings.TrimPrefix(first.URL, share.Path): false} {
		if bytes.Contains(stored, []byte(text)) != want {
			t.Errorf("whether %q is stored: want %t", text, want)
		}
	}
}
