package user

import (
	"context"
	"fmt"
	"slices"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
)

const (
	guessWindow = 5 * time.Minute
	// The guesses in a window: from one network, from one network at one address, and from anywhere at one address.
	networkGuesses, pairGuesses, addressGuesses = 100, 10, 40
)

func (s Service) count(ctx context.Context, subject string, window time.Duration) (int, error) {
	end := s.Now().Truncate(window).Add(window)
	return s.Counter.Add(ctx, fmt.Sprintf("%s#%d", subject, end.Unix()), end)
}

var errTooManyGuesses = problem.New(problem.RateLimited, "too many attempts: wait %.0f minutes, and try again", guessWindow.Minutes())

func (s Service) spendGuess(ctx context.Context, subject string, most int) error {
	used, err := s.count(ctx, "guesses#"+subject, guessWindow)
	if err == nil && used > most {
		return errTooManyGuesses
	}
	return err
}

// spendGuessAt counts an attempt at the password of p, who is empty for an unknown address.
//
// What one limit refuses does not count against the next, so one network cannot use up an address's guesses.
// Many can, but not for a network that the user has signed in from. A sign-in starts the user's counts anew.
func (s Service) spendGuessAt(ctx context.Context, email string, p person, from Client) error {
	address := ids.Digest(email, p.ID, fmt.Sprint(p.SignIns))
	if err := s.spendGuess(ctx, address+"#"+from.Network, pairGuesses); err != nil || slices.Contains(p.Networks, ids.Digest(from.Network)) {
		return err
	}
	return s.spendGuess(ctx, address, addressGuesses)
}
