package schedule_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/report/share"
	"assay/internal/platform/porttest"
)

func TestEachRecipientGetsAMailOfTheirOwn(t *testing.T) {
	f := start(t)
	id := f.create(daily, `"delivery": {"email": ["unknown@acme.test", "ana@acme.test", "busy@acme.test", "bo@acme.test"]}`).ID
	f.runAt("2027-03-01T09:00")
	got := f.expect(1, 2, "Security report for https://shop.test: 2 critical, 3 high", "Risk score: 71", "Findings: 9", "daily at 09:00 UTC")
	if file := got.Attachment; string(file.Content) != "the file" || file.ContentType != "application/pdf" ||
		file.Filename != "shop.test-technical-2027-03-01.pdf" {
		t.Errorf("attached %+v", file)
	}
	if first := f.smtp.Inbox()[0]; first.ID == got.ID || first.To == got.To || got.Header.Get("To") != "<"+got.To+">" ||
		strings.Contains(got.Text, "late") {
		t.Errorf("mails %+v and %+v", first, got)
	}

	for _, busy := range []schedule.MailStatus{schedule.Unsent, schedule.Undelivered} {
		shown := f.get(id)
		for i, want := range []schedule.MailStatus{schedule.Undelivered, schedule.Sent, busy, schedule.Sent} {
			if shown.LastRun.Mails[i].Status != want || len(shown.Warnings) != 1 {
				t.Errorf("%+v, want %s; warnings %q", shown.LastRun.Mails[i], want, shown.Warnings)
			}
		}
		if busy == schedule.Unsent {
			f.Clock.Advance(12 * time.Hour)
			f.pass(13, 20*time.Minute)
		}
	}
	f.expect(1, 2)
}

func TestAnAddressTakenOffGetsNoMailThatWasWaiting(t *testing.T) {
	f := start(t)
	id := f.create(daily, toAna).ID
	f.plan = always("mail.Send")
	f.runAt("2027-03-01T09:00")
	f.plan = nil
	f.patch(id, `{"delivery": {"email": []}}`)
	f.runAt("2027-03-01T10:00")
	f.expect(1, 0)
}

func TestARemovedUserGetsNoMailUntilAddedAgain(t *testing.T) {
	f := start(t)
	accountID := f.user.AccountID
	ana := porttest.Must(f.Operator.Users.Appoint(t.Context(), accountID, user.Invitation{Email: "ana@acme.test"}))
	id := f.create(daily, `"delivery": {"email": ["Ana@acme.test"]}`).ID
	porttest.OK(t, f.Operator.Users.Remove(t.Context(), account.Operator(accountID), ana.ID))
	f.patch(id, `{"delivery": {"email": ["ana@acme.test", "bo@acme.test"]}}`)
	f.runAt("2027-03-01T09:00")
	if got, hers := f.expect(1, 1), f.get(id).LastRun.Mails[0]; got.To != "bo@acme.test" || !strings.Contains(hers.Reason, "removed") {
		t.Errorf("a mail went to %s, and hers is %+v", got.To, hers)
	}

	f.patch(id, `{"delivery": {"email": []}}`)
	f.patch(id, `{"delivery": {"email": ["Ana@acme.test"]}}`)
	f.patch(id, `{"format": "html"}`)
	f.runAt("2027-03-02T09:00")
	f.expect(2, 2)
}

func TestALargeReportIsSharedByALinkThatOnlyItsRecipientOpens(t *testing.T) {
	f := start(t)
	f.file = make([]byte, 7_000_001)
	f.create(daily, toAna)
	f.runAt("2027-03-01T09:00")
	got := f.expect(1, 1, "too large to attach", "until Monday 15 March 2027", strings.TrimSuffix(f.URL, "/v1")+share.Path)
	token := regexp.MustCompile(share.Path + `(\w+)`).FindStringSubmatch(got.Text)[1]
	visit := func(answers *share.Answers) share.Visit {
		return porttest.Must(f.Operator.Shares.Visit(t.Context(), token, answers))
	}
	if anyones := visit(nil); anyones.Stage != share.Locked || got.Attachment != nil || len(f.files(token)) > 0 {
		t.Errorf("the link gives %+v, and its token is in %v", anyones, f.files(token))
	}
	visit(&share.Answers{Address: "bo@acme.test"})
	visit(&share.Answers{Address: got.To})
	f.runAt("2027-03-01T09:05")
	mailed := f.expect(1, 2, "Your code")
	code := regexp.MustCompile(`\d{8}`).FindString(mailed.Text)
	if recipients := visit(&share.Answers{Address: got.To, Code: code}); mailed.To != got.To || recipients.Handover == nil {
		t.Errorf("the code went to %s, and gives %+v", mailed.To, recipients)
	}
}
