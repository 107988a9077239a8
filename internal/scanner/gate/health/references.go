package health

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

const (
	// maxReferences leaves two to spare, since a page may be changed or removed during a scan.
	maxReferences = 4
	maxTries      = 12
)

// Reference is a page by which the application is recognised.
type Reference struct {
	URL  string    `json:"url"`
	Look diff.Look `json:"look"`
}

// isGatewayFailure reports whether a status says that the request may never have reached the application.
func isGatewayFailure(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusBadGateway
}

// read gives the zero Look for no reply, or only a gateway's.
func (m *Monitor) read(ctx context.Context, address string, asUser bool) (diff.Look, error) {
	// An anonymous request cannot replace a token of the user's session, nor fail because that has expired.
	request := endpoint.Request{Method: http.MethodGet, URL: address, Anonymous: !asUser}
	reply, err := m.cfg.Send(ctx, request)
	switch {
	case err != nil && (ctx.Err() != nil || !m.cfg.IsTransient(err)):
		return diff.Look{}, err
	case err != nil || isGatewayFailure(reply.Status):
		return diff.Look{}, nil
	default:
		return diff.LookOf(request, reply), nil
	}
}

// isUp asks for references until two answer as they did, and still differ. With none, any reply will do. It needs the turn.
func (m *Monitor) isUp(ctx context.Context) (bool, error) {
	state := m.State()
	if len(state.References) == 0 {
		return m.answers(ctx)
	}
	var seen []diff.Look
	for i, reference := range state.References {
		if !m.cfg.MayRead(reference.URL) {
			continue
		}
		now, err := m.read(ctx, reference.URL, state.asksAsUser())
		switch {
		case err != nil:
			return false, err
		case state.asksAsUser() && now.Matches(state.LoggedOut):
			return true, nil // The session has ended, which is for its keeper to mend.
		case !state.recognises(i, now):
		case slices.ContainsFunc(seen, now.Differs):
			return true, nil
		default:
			seen = append(seen, now)
		}
	}
	return false, nil
}

func (m *Monitor) answers(ctx context.Context) (bool, error) {
	addresses := slices.DeleteFunc([]string{m.cfg.Start, m.cfg.Missing}, func(address string) bool { return !m.cfg.MayRead(address) })
	for _, address := range addresses {
		if look, err := m.read(ctx, address, true); err != nil || look.Status != 0 {
			return err == nil, err
		}
	}
	return len(addresses) == 0, nil
}

func (s State) asksAsUser() bool { return s.LoggedOut.Status != 0 }

// recognises reports whether a reference is still the same page. A notice may stand in the site's layout, and a front page may have news.
func (s State) recognises(i int, now diff.Look) bool {
	reference := s.References[i]
	return !s.WithoutLayout(reference.URL, reference.Look).IsReplacedBy(s.WithoutLayout(reference.URL, now))
}

// WithoutLayout takes from the look of a page the words that references at other paths have too.
func (s State) WithoutLayout(address string, look diff.Look) diff.Look {
	path, _, _ := strings.Cut(address, "?")
	for _, other := range s.References {
		if otherPath, _, _ := strings.Cut(other.URL, "?"); otherPath != path {
			look = look.Without(other.Look)
		}
	}
	return look
}

// consider tries a working page as a reference, while more are wanted.
func (m *Monitor) consider(ctx context.Context, address string, seen diff.Look) error {
	isWanted := func(s State) bool {
		isKnown := func(r Reference) bool { return r.URL == address || !seen.Differs(r.Look) }
		return len(s.References) < maxReferences && s.Tries < maxTries && !slices.ContainsFunc(s.References, isKnown) &&
			(s.Tries == 0 || !s.isMissing(seen))
	}
	if !isWanted(m.State()) || !m.cfg.MayRead(address) {
		return nil
	}
	release, err := m.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	state := m.State()
	if !isWanted(state) {
		return nil
	}
	if state.Tries++; len(state.References) == 0 {
		err = m.addPair(ctx, &state, address)
	} else {
		err = m.addOne(ctx, &state, address)
	}
	if err == nil {
		m.locked(func() { m.state = state })
	}
	return err
}

// addPair takes the page and an address that does not exist, or else an earlier page, if they differ.
func (m *Monitor) addPair(ctx context.Context, state *State, address string) error {
	bare, _, _ := strings.Cut(address, "?")
	partners := []string{m.cfg.Missing, strings.TrimSuffix(bare, "/") + "/" + m.cfg.Marker, state.Spare}
	first := slices.IndexFunc(partners, m.cfg.MayRead)
	if state.Spare = address; first < 0 {
		return nil
	}
	partner := partners[first]
	page, other, err := m.readInTurn(ctx, address, partner, false)
	if partner == m.cfg.Missing {
		state.noteMissing(&state.Missing, other)
	}
	var loggedOut diff.Look
	if err == nil && page.Status != 0 && !page.Differs(other) && m.cfg.Credentials {
		loggedOut = other
		if page, other, err = m.readInTurn(ctx, address, partner, true); partner == m.cfg.Missing {
			state.noteMissing(&state.MissingForUser, other)
		}
	}
	if err != nil || page.Status == 0 {
		return err
	}
	if page.Differs(other) {
		state.References, state.LoggedOut = []Reference{{address, page}, {partner, other}}, loggedOut
	}
	return nil
}

// noteMissing keeps a reply for the address that does not exist. If an earlier one was another page, that was an outage's.
func (s *State) noteMissing(kept *diff.Look, now diff.Look) {
	if now.Status != 0 {
		s.BeganInOutage, *kept = s.BeganInOutage || (kept.Status != 0 && kept.IsReplacedBy(now)), now
	}
}

// isMissing reports whether a reply is that for an address that does not exist.
func (s State) isMissing(look diff.Look) bool {
	return !look.Differs(s.Missing) || !look.Differs(s.MissingForUser)
}

// readInTurn asks for two pages alternately, so that no outage can give a steady pair that differs.
// The looks are zero unless both pages answered the same twice.
func (m *Monitor) readInTurn(ctx context.Context, first, second string, asUser bool) (a, b diff.Look, err error) {
	var looks [4]diff.Look
	for i, address := range []string{first, second, first, second} {
		if looks[i], err = m.read(ctx, address, asUser); err != nil || looks[i].Status == 0 {
			return a, b, err
		}
	}
	if !looks[0].Resembles(looks[2]) || !looks[1].Resembles(looks[3]) {
		return a, b, nil
	}
	return looks[2], looks[3], nil
}

// addOne takes a page that answers steadily beside a known one, and differs from all.
func (m *Monitor) addOne(ctx context.Context, state *State, address string) error {
	page, known, err := m.readInTurn(ctx, address, state.References[0].URL, state.asksAsUser())
	isNew := !slices.ContainsFunc(state.References, func(r Reference) bool { return !page.Differs(r.Look) })
	if err == nil && page.Status != 0 && isNew && state.recognises(0, known) {
		state.References = append(slices.Clip(state.References), Reference{address, page})
	}
	return err
}
