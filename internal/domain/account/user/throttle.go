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

// spendGuess counts an attempt at the password of p, who is empty for an unknown address.
//
// What one limit refuses does not count against the next, so one network cannot use up an address's guesses.
// Many can, but not for a network that the user has signed in from. A sign-in starts the address's counts anew.
func (s Service) spendGuess(ctx context.Context, email string, p person, from Client) error {
	type limit struct {
		subject string
		most    int
	}
	address := ids.Digest(email, fmt.Sprint(p.SignIns))
	limits := []limit{{from.Network, networkGuesses}, {address + "#" + from.Network, pairGuesses}}
	if !slices.Contains(p.Networks, ids.Digest(from.Network)) {
		limits = append(limits, limit{address, addressGuesses})
	}
	for _, l := range limits {
		if used, err := s.count(ctx, "guesses#"+l.subject, guessWindow); err != nil {
			return err
		} else if used > l.most {
			return problem.New(problem.RateLimited, "too many attempts: wait %.0f minutes, and try again", guessWindow.Minutes())
		}
	}
	return nil
}
