package target

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Method is a way to show control of a host.
type Method string

// The methods.
const (
	ByDNS  Method = "dns"
	ByFile Method = "file"
)

// Verification is the last time that a target's token was found.
type Verification struct {
	Method Method    `json:"method"`
	At     time.Time `json:"at"`
	// Lapsed is set when a later look did not find the token.
	Lapsed bool `json:"lapsed,omitempty"`
}

const (
	tokenPrefix  = "assay-verification="
	filePath     = "/.well-known/assay-verification.txt"
	recheckAfter = 30 * 24 * time.Hour
	// lookTimeout is for each of up to three looks, which must fit one API request.
	lookTimeout = 6 * time.Second
)

// DNSName is where the token's TXT record goes. It is empty for an IP address.
func (t Target) DNSName() string {
	if _, err := netip.ParseAddr(t.Host); err == nil {
		return ""
	}
	return "_assay." + t.Host
}

// FileURLs is where the token's file is looked for, in order.
func (t Target) FileURLs() []string {
	return []string{"https://" + t.Name() + filePath, "http://" + t.Name() + filePath}
}

// covers reports whether the target's verification speaks for an address of
// its host or of a subdomain. A file shows control of one web server only.
func (t Target) covers(address Address) bool {
	switch {
	case t.Verification == nil:
		return false
	case t.Port != 0:
		return t.Host == address.Host && t.Port == address.Port
	case t.Verification.Method == ByDNS:
		return true
	default:
		return t.Host == address.Host && (address.Port == 80 || address.Port == 443)
	}
}

// Verify looks for a target's token. When it is not found, the error is
// TARGET_NOT_AUTHORIZED and says what each look saw.
func (s Service) Verify(ctx context.Context, caller account.Caller, id string) (Target, error) {
	if err := caller.May(ctx, s.Table, account.TargetVerified); err != nil {
		return Target{}, err
	}
	target, err := s.Get(ctx, caller, id)
	if err != nil {
		return Target{}, err
	}
	target, misses, err := s.check(ctx, caller, target)
	if errors.Is(err, errDNSSilent) {
		err = problem.New(problem.InvalidTarget, "%v, so the verification stays as it was; try again", err)
	} else if err == nil && misses != nil {
		err = notAuthorized("", target.Name(), "its token was not found: "+strings.Join(misses, "; "))
	}
	return target, err
}

// renew looks again for the token of a verified target, if that is due, or if
// DNS now holds it and would cover an address that its file does not.
func (s Service) renew(ctx context.Context, accountID string, target Target, address Address) (Target, error) {
	if !target.Verification.Lapsed && s.Now().Sub(target.Verification.At) < recheckAfter {
		if target.covers(address) || target.Port != 0 {
			return target, nil
		}
		if found, _ := s.inDNS(ctx, target); !found {
			return target, nil
		}
	}
	target, _, err := s.check(ctx, account.Itself(accountID), target)
	return target, err
}

// check looks for the token and stores what it learned. Misses is nil when the token was found.
func (s Service) check(ctx context.Context, caller account.Caller, looked Target) (_ Target, misses []string, err error) {
	method, misses, err := s.look(ctx, caller.AccountID, looked)
	if err != nil {
		return Target{}, nil, err
	}
	target, err := s.change(ctx, caller, looked.ID, func(record *table.Record[Target]) ([]table.Op, error) {
		switch target := &record.Value; {
		case target.Token != looked.Token:
			return nil, notAuthorized("", target.Name(), "it was registered anew meanwhile, with another token")
		case misses == nil:
			target.Verification = &Verification{Method: method, At: s.Now()}
			return append(caller.Did(s.Now(), account.TargetVerified, target.ID, string(method)), record.Save()), nil
		case target.Verification != nil && !target.Verification.Lapsed:
			target.Verification.Lapsed = true
			return append(caller.Did(s.Now(), account.TargetLapsed, target.ID, target.Name()), record.Save()), nil
		default:
			return nil, nil
		}
	})
	return target, misses, err
}

func (s Service) look(ctx context.Context, accountID string, target Target) (_ Method, misses []string, err error) {
	switch found, err := s.inDNS(ctx, target); {
	case found:
		return ByDNS, nil, nil
	case err != nil && target.Verification != nil && target.Verification.Method == ByDNS:
		return "", nil, err
	case err != nil:
		misses = append(misses, err.Error())
	case target.DNSName() != "":
		misses = append(misses, "no TXT record of "+target.DNSName()+" holds it")
	}
	rules, err := s.allowances(ctx, accountID)
	if err != nil {
		return "", nil, err
	}
	guard := netguard.Guard{Network: s.Network, Rules: slices.Concat(rules, s.Egress), Public: netguard.AnyPublic}
	for _, address := range target.FileURLs() {
		miss := inFile(ctx, guard, address, target.Token)
		if miss == nil {
			return ByFile, nil, nil
		}
		misses = append(misses, address+" "+miss.Error())
	}
	return "", misses, ctx.Err()
}

// errDNSSilent means that nothing was learned: it is no sign that a token is gone.
var errDNSSilent = errors.New("no name server answered")

func (s Service) inDNS(ctx context.Context, target Target) (bool, error) {
	if target.DNSName() == "" {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	records, err := s.Network.Resolver.LookupTXT(ctx, target.DNSName())
	if err != nil && !isNoSuchName(err) {
		return false, fmt.Errorf("%w for %s", errDNSSilent, target.DNSName())
	}
	return holdsToken(records, target.Token), nil
}

func isNoSuchName(err error) bool {
	failure, ok := errors.AsType[*net.DNSError](err)
	return ok && failure.IsNotFound
}

// inFile returns nil when the file holds the token, and otherwise what a user may be told.
func inFile(ctx context.Context, guard netguard.Guard, address, token string) error {
	client := http.Client{
		Timeout:   lookTimeout,
		Transport: &http.Transport{DialContext: guard.DialContext, DisableKeepAlives: true},
		// A redirect would let whoever controls its destination claim this host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("is not a URL")
	}
	request.Header.Set("User-Agent", "Assay (ownership check)")
	response, err := client.Do(request)
	if refusal, refused := errors.AsType[*netguard.RefusedError](err); refused {
		return errors.New("was not requested, as " + refusal.Reason)
	} else if err != nil {
		return errors.New("could not be fetched")
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("answered %d, not 200", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	// Windows tools save UTF-16, which for a token is ASCII between zero bytes.
	text := strings.ToValidUTF8(strings.ReplaceAll(string(body), "\x00", ""), "")
	if err != nil || !holdsToken(strings.Split(text, "\n"), token) {
		return errors.New("does not hold it on a line of its own")
	}
	return nil
}

func holdsToken(lines []string, token string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Trim(line, " \t\r\"\ufeff") == token })
}
