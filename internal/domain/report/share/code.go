package share

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math/big"
	"path"
	"slices"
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

	// codeJob mails a code. Its subject is the digests of a token, an address and a network, joined by slashes.
	codeJob jobs.Kind = "share.send_code"
)

// challenge is an address that has asked for a code.
type challenge struct {
	Address string `json:"address"`
	// Codes has the latest for each network that asked. Some addresses never get one.
	Codes []sentCode `json:"codes,omitempty"`
}

// sentCode counts the guesses of the network that asked for it apart from all others, which therefore cannot use them up.
type sentCode struct {
	Digest        string    `json:"digest"`
	NetworkDigest string    `json:"network_digest"`
	ExpiresAt     time.Time `json:"expires_at"`
	OwnGuesses    int       `json:"own_guesses,omitempty"`
	OtherGuesses  int       `json:"other_guesses,omitempty"`
}

func (c *sentCode) guessesFrom(networkDigest string) *int {
	if networkDigest == c.NetworkDigest {
		return &c.OwnGuesses
	}
	return &c.OtherGuesses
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
func (s Service) askForCode(ctx context.Context, link Link, visit Visit, networkDigest string, guesses tally) (Visit, error) {
	addressDigest := link.digest(visit.Address)
	asked, err := s.tally(ctx, link, codesPerAddress, addressDigest+"#"+networkDigest)
	if visit.Stage = AwaitingCode; err != nil {
		return visit, err
	}
	if asked.spent() {
		visit.RetryAfter = asked.ExpiresAt.Sub(s.Now())
		return visit.refused(TooManyCodes), s.Table.Write(ctx, guesses.Unchanged())
	}
	record, err := table.LoadOrNew[challenge](ctx, s.Table, challengeKey(link.TokenDigest, addressDigest))
	if err != nil {
		return visit, err
	}
	record.Value.Address, record.ExpiresAt = visit.Address, s.Now().Add(CodeLifetime)
	return visit, s.Table.Write(ctx, guesses.Unchanged(), asked.count(), record.Save(),
		jobs.Enqueue(codeJob, link.AccountID, path.Join(link.TokenDigest, addressDigest, networkDigest), s.Now()))
}

func (s Service) redeemCode(ctx context.Context, link Link, visit Visit, code, networkDigest string, guesses tally) (Visit, error) {
	record, err := table.LoadOrNew[challenge](ctx, s.Table, challengeKey(link.TokenDigest, link.digest(visit.Address)))
	if err != nil {
		return visit, err
	}
	for i := range record.Value.Codes {
		sent := &record.Value.Codes[i]
		guessed := sent.guessesFrom(networkDigest)
		if *guessed < guessesPerCode && s.Now().Before(sent.ExpiresAt) && link.matches(sent.Digest, strings.Join(strings.Fields(code), "")) {
			return Visit{Stage: Open}, s.Table.Write(ctx, append(s.opened(link, visit.Address), guesses.Unchanged(), record.Delete())...)
		}
		*guessed++
	}
	ops := []table.Op{guesses.count()}
	if record.Exists() {
		ops = append(ops, record.Save())
	}
	return visit.refused(WrongCode), s.Table.Write(ctx, ops...)
}

// sendCode makes a new code each time it runs, since only a code's digest is kept.
func (s Service) sendCode(ctx context.Context, job jobs.Job) error {
	tokenDigest, rest, _ := strings.Cut(job.Subject, "/")
	addressDigest, networkDigest, _ := strings.Cut(rest, "/")
	link, _, err := s.find(ctx, tokenDigest)
	if err != nil {
		return problem.UnlessMissing(err)
	}
	if s.Mail == nil {
		return errors.New("a share link needs a code mailed, and no mail is configured")
	}
	code, to := newCode(), ""
	err = table.Retry(ctx, func() error {
		to = ""
		record, err := table.LoadOrNew[challenge](ctx, s.Table, challengeKey(tokenDigest, addressDigest))
		if err != nil || !record.Exists() || !link.allows(record.Value.Address) {
			return err
		}
		ofNetwork := func(sent sentCode) bool { return sent.NetworkDigest == networkDigest }
		var ops []table.Op
		if job.Attempts == 1 || !slices.ContainsFunc(record.Value.Codes, ofNetwork) { // a retry is not counted again
			if ops, err = s.countCode(ctx, link, networkDigest); err != nil || ops == nil {
				return err
			}
		}
		others := slices.DeleteFunc(record.Value.Codes, func(sent sentCode) bool { return ofNetwork(sent) || !s.Now().Before(sent.ExpiresAt) })
		sent := sentCode{Digest: link.digest(code), NetworkDigest: networkDigest, ExpiresAt: record.ExpiresAt}
		record.Value.Codes, to = slices.Insert(others, 0, sent), record.Value.Address
		return s.Table.Write(ctx, append(ops, record.Save())...)
	})
	if err != nil || to == "" {
		return err
	}
	return s.Mail.Send(ctx, codeMessage(to, code))
}

// countCode gives no Ops when the code is one too many.
func (s Service) countCode(ctx context.Context, link Link, networkDigest string) ([]table.Op, error) {
	ofNetwork, networkErr := s.tally(ctx, link, codesPerNetwork, "from#"+networkDigest)
	ofLink, linkErr := s.tally(ctx, link, codesPerLink, "")
	if err := errors.Join(networkErr, linkErr); err != nil || ofNetwork.spent() || ofLink.spent() {
		return nil, err
	}
	return []table.Op{ofNetwork.count(), ofLink.count()}, nil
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
