package share_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/devtools/reporttest"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/platform/porttest"
)

// visitor has one link.
type visitor struct {
	*reporttest.Fixture
	link share.Issued
}

func newVisitor(t *testing.T, request share.Request) visitor {
	f := reporttest.New(t)
	return visitor{f, porttest.Must(f.Shares.Create(t.Context(), f.Owner, f.Generate(report.Request{}).ID, request))}
}

func (v visitor) answer(answers share.Answers) share.Visit {
	return porttest.Must(v.Shares.Visit(v.T.Context(), strings.TrimPrefix(v.link.URL, share.Path), &answers))
}

func (v visitor) expect(answers share.Answers, stage share.Stage, refusal share.Refusal) {
	v.T.Helper()
	if got := v.answer(answers); got.Stage != stage || got.Refusal != refusal || (got.Handover != nil) != (stage == share.Open) {
		v.T.Errorf("%+v gives %+v, want stage %d and refusal %d", answers, got, stage, refusal)
	}
}

// askCode returns the code that was mailed, or "".
func (v visitor) askCode(address string) string {
	v.T.Helper()
	before := len(v.Sent)
	v.expect(share.Answers{Address: address, Password: v.link.Password}, share.AwaitingCode, 0)
	if v.RunJobs(); len(v.Sent) == before {
		return ""
	}
	return regexp.MustCompile(`\d{8}`).FindString(v.Sent[before].Text)
}

func TestGuessesAreLimitedEvenInParallel(t *testing.T) {
	v := newVisitor(t, share.Request{PasswordProtected: true})
	right := share.Answers{Password: v.link.Password}
	for range 12 {
		v.expect(right, share.Open, 0)
	}
	var judged atomic.Int32
	var guessers sync.WaitGroup
	for range 25 {
		guessers.Go(func() {
			if v.answer(share.Answers{Password: "wrong"}).Refusal == share.WrongPassword {
				judged.Add(1)
			}
		})
	}
	if guessers.Wait(); judged.Load() != 10 {
		t.Errorf("%d guesses were judged", judged.Load())
	}
	v.expect(right, share.Locked, share.TooManyGuesses)
	v.Pass(15 * time.Minute)
	v.expect(right, share.Open, 0)
}

func TestOnlyAllowedAddressesGetACode(t *testing.T) {
	v := newVisitor(t, share.Request{AllowedDomains: []string{"@Example.test", "bücher.test"}})
	for address, allowed := range map[string]bool{
		"Ann@EXAMPLE.test": true, "bo@mail.example.test": true, "cy@bücher.test": true,
		"ann@notexample.test": false, "ann@example.test.other.test": false, "example.test@other.test": false,
	} {
		if code := v.askCode(address); (code != "") != allowed {
			t.Errorf("%q got the code %q", address, code)
		}
	}
	for _, address := range []string{"", "ann", "a@other.test@example.test", "a%other.test@example.test",
		"a@other.test,b@example.test", "a@example.test\r\nBcc: b"} {
		v.expect(share.Answers{Address: address}, share.Locked, share.BadAddress)
	}
}

func TestACodeWorksOnceBrieflyAndForItsAddress(t *testing.T) {
	const ann = "ann@example.test"
	v := newVisitor(t, share.Request{AllowedDomains: []string{"example.test"}})
	code := v.askCode(ann)
	v.expect(share.Answers{Address: "bo@example.test", Code: code}, share.AwaitingCode, share.WrongCode)
	v.expect(share.Answers{Address: ann, Code: code}, share.Open, 0)
	v.expect(share.Answers{Address: ann, Code: code}, share.AwaitingCode, share.WrongCode)

	code = v.askCode(ann)
	for range 5 {
		v.expect(share.Answers{Address: ann, Code: "0"}, share.AwaitingCode, share.WrongCode)
	}
	v.expect(share.Answers{Address: ann, Code: code}, share.AwaitingCode, share.WrongCode)

	code = v.askCode(ann)
	v.Pass(share.CodeLifetime)
	v.expect(share.Answers{Address: ann, Code: code}, share.AwaitingCode, share.WrongCode)
}

func TestCodesAreLimitedAlikeForEveryAddress(t *testing.T) {
	v := newVisitor(t, share.Request{AllowedDomains: []string{"example.test"}})
	for _, address := range []string{"ann@example.test", "ann@other.test"} {
		for range 3 {
			v.askCode(address)
		}
		v.expect(share.Answers{Address: address}, share.AwaitingCode, share.TooManyCodes)
	}
	for n := range 30 {
		v.askCode(fmt.Sprintf("user%d@example.test", n))
	}
	if len(v.Sent) != 30 {
		t.Errorf("one link sent %d codes in an hour", len(v.Sent))
	}
}

func TestBothGatesMustBePassed(t *testing.T) {
	const ann = "ann@example.test"
	v := newVisitor(t, share.Request{PasswordProtected: true, AllowedDomains: []string{"example.test"}})
	v.expect(share.Answers{Password: v.link.Password}, share.Locked, share.BadAddress)
	v.expect(share.Answers{Address: ann, Password: "wrong"}, share.Locked, share.WrongPassword)
	v.expect(share.Answers{Address: ann, Password: v.link.Password, Code: " "}, share.AwaitingCode, share.WrongCode)
	if v.RunJobs(); len(v.Sent) > 0 {
		t.Errorf("sent %+v", v.Sent)
	}
	v.expect(share.Answers{Address: ann, Code: v.askCode(ann)}, share.Open, 0)
}

func TestAStrangersGuessesLockOutNobodyElse(t *testing.T) {
	v := newVisitor(t, share.Request{PasswordProtected: true})
	for range 10 {
		v.expect(share.Answers{Password: "wrong", Network: "192.0.2.9"}, share.Locked, share.WrongPassword)
	}
	v.expect(share.Answers{Password: v.link.Password, Network: "192.0.2.9"}, share.Locked, share.TooManyGuesses)
	v.expect(share.Answers{Password: v.link.Password, Network: "192.0.2.1"}, share.Open, 0)
}

func TestAStrangerCannotSpoilAnothersCode(t *testing.T) {
	const ann, stranger = "ann@example.test", "192.0.2.9"
	v := newVisitor(t, share.Request{AllowedDomains: []string{"example.test"}})
	for n := range 31 {
		v.answer(share.Answers{Address: fmt.Sprintf("user%d@example.test", n), Network: stranger})
	}
	v.RunJobs()
	code := v.askCode(ann)
	for range 4 {
		v.answer(share.Answers{Address: ann, Network: "192.0.2.10"})
	}
	v.RunJobs()
	for n := range 5 {
		v.expect(share.Answers{Address: ann, Code: "0", Network: fmt.Sprint("192.0.2.", 20+n)}, share.AwaitingCode, share.WrongCode)
	}
	// Other networks have had their five guesses, all of them together.
	v.expect(share.Answers{Address: ann, Code: code, Network: stranger}, share.AwaitingCode, share.WrongCode)
	v.expect(share.Answers{Address: ann, Code: code}, share.Open, 0)
}

func TestACodeWorksFromAnotherNetwork(t *testing.T) {
	const ann = "ann@example.test"
	v := newVisitor(t, share.Request{AllowedDomains: []string{"example.test"}})
	v.expect(share.Answers{Address: ann, Code: v.askCode(ann), Network: "192.0.2.1"}, share.Open, 0)
}

func TestALinkForRecipientsAdmitsOnlyThem(t *testing.T) {
	v := newVisitor(t, share.Request{}.For([]string{"Ann@Example.test", "ops@localhost"}))
	if code := v.askCode("bo@example.test"); code != "" {
		t.Errorf("a colleague got the code %q", code)
	}
	for _, address := range []string{"ann@example.test", "ops@localhost"} {
		v.expect(share.Answers{Address: address, Code: v.askCode(address)}, share.Open, 0)
	}
}
