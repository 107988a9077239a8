package share

import (
	"context"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Answers is what a visitor has filled in.
type Answers struct {
	Password, Address, Code string
	// Network is where the visitor is. Limits count for each one.
	Network string
}

// Stage is how far a visitor has come.
type Stage int

// The stages.
const (
	// Gone is the one answer for a link that is unknown, expired or revoked, or whose report is no more.
	Gone Stage = iota
	// Locked asks for what the link's Gates name.
	Locked
	// AwaitingCode asks for the mailed code, whether or not the address is one that gets it.
	AwaitingCode
	Open
)

// Refusal is why an answer did not get a visitor further.
type Refusal int

// The refusals. The zero value is none.
const (
	WrongPassword Refusal = iota + 1
	WrongCode
	BadAddress
	TooManyGuesses
	TooManyCodes
)

// Visit is all that a visitor may be told.
type Visit struct {
	Stage   Stage
	Gates   Gates
	Refusal Refusal
	// Address is the visitor's own.
	Address string
	// RetryAfter goes with TooManyGuesses and TooManyCodes.
	RetryAfter time.Duration
	// Handover is nil until the stage is Open.
	Handover *Handover
}

// Visit answers someone who has a link's token. Answers is nil until they send a form.
func (s Service) Visit(ctx context.Context, token string, answers *Answers) (visit Visit, err error) {
	link, shared, err := s.find(ctx, ids.Digest(token))
	if problem.CodeOf(err) == problem.NotFound {
		return Visit{Stage: Gone}, nil
	} else if err != nil {
		return Visit{}, err
	}
	switch {
	case link.Gates() == Gates{}:
		visit.Stage = Open
	case answers == nil:
		visit.Stage = Locked
	default:
		err = table.Retry(ctx, func() (err error) {
			visit, err = s.judge(ctx, link, *answers)
			return err
		})
	}
	if visit.Gates = link.Gates(); err == nil && visit.Stage == Open {
		visit.Handover, err = s.handOver(ctx, token, link, shared)
	}
	if err != nil {
		return Visit{}, err
	}
	return visit, nil
}

// find gives a NotFound problem unless both the link and its report are there.
func (s Service) find(ctx context.Context, tokenDigest string) (Link, report.Report, error) {
	var link table.Record[Link]
	pointer, err := table.LoadOrNew[table.Key](ctx, s.Table, pointerKey(tokenDigest))
	if err == nil && pointer.Exists() {
		link, err = table.LoadOrNew[Link](ctx, s.Table, pointer.Value)
	}
	if err == nil && link.Exists() {
		link.Value.Waiting, err = s.waiting(ctx, account.CheckMakers(s.Ports, link.Value.AccountID), link.Value)
	}
	if err != nil || !link.Exists() || link.Value.Waiting != "" {
		return Link{}, report.Report{}, problem.First(err, problem.New(problem.NotFound, "there is no such link"))
	}
	shared, err := s.Reports.Get(ctx, account.Operator(link.Value.AccountID), link.Value.ReportID)
	return link.Value, shared, err
}

// judge gives a verdict that counts only if there is no error. Each depends on
// the tally of guesses being unchanged, so parallel guesses gain nothing.
func (s Service) judge(ctx context.Context, link Link, answers Answers) (Visit, error) {
	gates, visit := link.Gates(), Visit{Stage: Locked}
	if gates.Address {
		address, ok := parseAddress(answers.Address)
		if !ok && !slices.Contains(link.Recipients, address) {
			return visit.refused(BadAddress), nil
		}
		// A code is sent only after the right password, and so stands for both.
		if visit.Address = address; answers.Code != "" {
			visit.Stage = AwaitingCode
		}
	}
	networkDigest := link.digest(answers.Network)
	guesses, err := s.tally(ctx, link, wrongGuesses, networkDigest)
	switch {
	case err != nil:
		return visit, err
	case guesses.spent():
		visit.RetryAfter = guesses.ExpiresAt.Sub(s.Now())
		return visit.refused(TooManyGuesses), nil
	case visit.Stage == AwaitingCode:
		return s.redeemCode(ctx, link, visit, answers.Code, networkDigest, guesses)
	case gates.Password && !link.matches(link.PasswordDigest, strings.TrimSpace(answers.Password)):
		return visit.refused(WrongPassword), s.Table.Write(ctx, guesses.count())
	case gates.Address:
		return s.askForCode(ctx, link, visit, networkDigest, guesses)
	}
	return Visit{Stage: Open}, s.Table.Write(ctx, append(s.opened(link, "visitor"), guesses.Unchanged())...)
}

func (v Visit) refused(why Refusal) Visit {
	v.Refusal = why
	return v
}

func (s Service) opened(link Link, visitor string) []table.Op {
	return account.Caller{AccountID: link.AccountID, Actor: visitor}.Did(s.Now(), account.ShareOpened, link.ID, link.ReportID)
}
