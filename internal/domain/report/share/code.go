package share

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// CodeLifetime is how long a mailed code works, from when it was asked for.
const CodeLifetime = 10 * time.Minute

const (
	guessesPerCode = 5

	// codeJob mails a code. Its subject is the digests of a token and of an address, joined by a slash.
	codeJob jobs.Kind = "share.send_code"
)

// challenge is an address that has asked for a code.
type challenge struct {
	Address string `json:"address"`
	// CodeDigest is empty until a code is made, which for some addresses is never.
	CodeDigest string `json:"code_digest,omitempty"`
	Guesses    int    `json:"guesses,omitempty"`
}

func challengeKey(tokenDigest, addressDigest string) table.Key {
	return tokenKey(tokenDigest, "code#"+addressDigest)
}

// Handlers gives the handlers of the package's jobs.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{codeJob: s.sendCode}
}

// askForCode does the same for every address, and leaves it to the job to tell
// the allowed ones. So neither the reply nor its timing gives the domains away.
func (s Service) askForCode(ctx context.Context, link Link, visit Visit, guesses tally) (Visit, error) {
	addressDigest := link.digest(visit.Address)
	asked, err := s.tally(ctx, link, codesPerAddress, addressDigest)
	if visit.Stage = AwaitingCode; err != nil {
		return visit, err
	}
	if asked.spent() {
		visit.RetryAfter = asked.ExpiresAt.Sub(s.Now())
		return visit.refused(TooManyCodes), s.Table.Write(ctx, guesses.Unchanged())
	}
	record := table.NewRecord(challengeKey(link.TokenDigest, addressDigest), challenge{Address: visit.Address})
	record.ExpiresAt = s.Now().Add(CodeLifetime)
	return visit, s.Table.Write(ctx, guesses.Unchanged(), asked.count(), record.Overwrite(),
		jobs.Enqueue(codeJob, link.AccountID, link.TokenDigest+"/"+addressDigest, s.Now()))
}

func (s Service) redeemCode(ctx context.Context, link Link, visit Visit, code string, guesses tally) (Visit, error) {
	record, err := table.LoadOrNew[challenge](ctx, s.Table, challengeKey(link.TokenDigest, link.digest(visit.Address)))
	if err != nil {
		return visit, err
	}
	if record.Value.Guesses < guessesPerCode && link.matches(record.Value.CodeDigest, strings.Join(strings.Fields(code), "")) {
		return Visit{Stage: Open}, s.Table.Write(ctx, append(s.opened(link, visit.Address), guesses.Unchanged(), record.Delete())...)
	}
	ops := []table.Op{guesses.count()}
	if record.Exists() {
		record.Value.Guesses++
		ops = append(ops, record.Save())
	}
	return visit.refused(WrongCode), s.Table.Write(ctx, ops...)
}

// sendCode makes a new code each time it runs, since only a code's digest is kept.
func (s Service) sendCode(ctx context.Context, job jobs.Job) error {
	tokenDigest, addressDigest, _ := strings.Cut(job.Subject, "/")
	link, _, err := s.find(ctx, tokenDigest)
	if err != nil {
		return problem.UnlessMissing(err)
	}
	record, err := table.LoadOrNew[challenge](ctx, s.Table, challengeKey(tokenDigest, addressDigest))
	// On a first attempt, a code that is there already is a later request's, which replaced this one.
	if err != nil || !record.Exists() || !link.allows(record.Value.Address) || record.Value.CodeDigest != "" && job.Attempts == 1 {
		return err
	}
	if s.Mail == nil {
		return errors.New("a share link needs a code mailed, and no mail is configured")
	}
	ops := []table.Op{}
	if record.Value.CodeDigest == "" { // a retry is not counted again
		sent, err := s.tally(ctx, link, codesPerLink, "")
		if err != nil || sent.spent() {
			return err
		}
		ops = append(ops, sent.count())
	}
	code := newCode()
	record.Value.CodeDigest = link.digest(code)
	if err := s.Table.Write(ctx, append(ops, record.Save())...); err != nil {
		return err
	}
	return s.Mail.Send(ctx, codeMessage(record.Value.Address, code))
}

func newCode() string {
	number, _ := rand.Int(rand.Reader, big.NewInt(1e8)) // never fails
	return fmt.Sprintf("%08d", number)
}

func codeMessage(to, code string) platform.Message {
	return platform.Message{
		ID: ids.New("msg"), To: to, Subject: "Your code for a shared report",
		Text: fmt.Sprintf("Enter this code on the page where you asked for it:\n\n    %s\n\n"+
			"It works once, for %.0f minutes. If you did not ask for it, you need do nothing.\n", code, CodeLifetime.Minutes()),
	}
}
