package target

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"assay/internal/platform/netguard"
	"assay/internal/platform/table"
)

// Permission is the right to scan some origins, and its bounds.
type Permission struct {
	// Guard is the only way that the scan may connect.
	Guard    netguard.Guard
	Ceilings Ceilings
}

// Claim asks to scan an address.
type Claim struct {
	Address
	// Field is where the caller named the address.
	Field string
	// BeyondHTTP marks a scan that verification alone does not permit.
	BeyondHTTP bool
	// NeverProbed marks an address that is only visited, to log in or to read a
	// description. It needs permission, but its ceilings do not bound the scan.
	NeverProbed bool
}

// Permit establishes that an account may scan all of claims. It returns
// INVALID_TARGET for a name that does not resolve and, only once all resolve,
// TARGET_NOT_AUTHORIZED. It sends nothing to a target, except to renew a verification.
func (s Service) Permit(ctx context.Context, accountID string, claims ...Claim) (Permission, error) {
	resolved := make([][]netip.Addr, len(claims))
	for i, claim := range claims {
		var err error
		if resolved[i], err = s.resolve(ctx, claim); err != nil {
			return Permission{}, err
		}
	}
	rules, err := s.allowances(ctx, accountID)
	if err != nil {
		return Permission{}, err
	}
	operator := netguard.Guard{Network: s.Network, Rules: rules}
	ceilings, guard := Test.ceilings(), operator
	for i, claim := range claims {
		records, err := s.recordsFor(ctx, accountID, claim.Address)
		if err != nil {
			return Permission{}, err
		}
		ceilings = claim.lower(ceilings, records)
		if _, err := operator.Permitted(claim.Host, claim.Port, resolved[i]); err == nil {
			continue
		}
		if err := s.requireVerified(ctx, accountID, claim, resolved[i], records); err != nil {
			return Permission{}, err
		}
		guard.Verified = append(guard.Verified, netguard.JoinHostPort(claim.Host, claim.Port))
	}
	return Permission{Guard: guard, Ceilings: ceilings}, nil
}

// CeilingsOf gives the ceilings that Permit would, without the network and whether or not the claims are permitted.
func (s Service) CeilingsOf(ctx context.Context, accountID string, claims ...Claim) (Ceilings, error) {
	ceilings := Test.ceilings()
	for _, claim := range claims {
		records, err := s.recordsFor(ctx, accountID, claim.Address)
		if err != nil {
			return Ceilings{}, err
		}
		ceilings = claim.lower(ceilings, records)
	}
	return ceilings, nil
}

// lower applies the ceilings of the most specific of a claim's targets.
func (c Claim) lower(ceilings Ceilings, records []Target) Ceilings {
	if len(records) == 0 || c.NeverProbed {
		return ceilings
	}
	return ceilings.stricter(records[0].Ceilings)
}

func (s Service) resolve(ctx context.Context, claim Claim) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	addrs, err := s.Network.Resolve(ctx, claim.Host)
	if err == nil {
		return addrs, nil
	}
	// The resolver's own words would name the service's DNS server.
	reason := "the name " + claim.Host + " does not resolve"
	if !isNoSuchName(err) {
		reason += ": " + errDNSSilent.Error()
	}
	return nil, Unusable(claim.Field, claim.Origin(), reason)
}

// recordsFor finds the account's targets for an address and for its parent domains, most specific first.
func (s Service) recordsFor(ctx context.Context, accountID string, address Address) ([]Target, error) {
	keys := []table.Key{targetKey(accountID, idFor(accountID, address.Host, address.Port))}
	if twin := map[uint16]uint16{80: 443, 443: 80}[address.Port]; twin != 0 { // one site, whose ceilings hold on both
		keys = append(keys, targetKey(accountID, idFor(accountID, address.Host, twin)))
	}
	for host, more := address.Host, true; more; _, host, more = strings.Cut(host, ".") {
		keys = append(keys, targetKey(accountID, idFor(accountID, host, 0)))
	}
	records, err := table.LoadAll[Target](ctx, s.Table, keys...)
	return table.Existing(records), err
}

func (s Service) requireVerified(ctx context.Context, accountID string, claim Claim, addrs []netip.Addr, records []Target) error {
	name := netguard.JoinHostPort(claim.Host, claim.Port)
	askOperator := fmt.Sprintf("the operator can allow it with --allow-target %s, or with assay admin allow-target", name)
	refuse := func(reason string) error { return notAuthorized(claim.Field, claim.Origin(), reason) }

	_, err := netguard.Guard{Network: s.Network, Public: netguard.AnyPublic}.Permitted(claim.Host, claim.Port, addrs)
	switch refusal, refused := errors.AsType[*netguard.RefusedError](err); {
	case refused && refusal.Final:
		return refuse(refusal.Reason)
	case refused:
		return refuse("its address is loopback or private, so only " + askOperator)
	case claim.BeyondHTTP:
		return refuse("verification permits HTTP only, not network or full scans; " + askOperator)
	}

	advice := "register it with POST /targets and verify it with POST /targets/{id}/verify"
	for _, target := range slices.Backward(records) {
		if target.Verification == nil {
			advice = fmt.Sprintf("publish the token of %s and call POST /targets/%s/verify", target.Name(), target.ID)
			continue
		}
		switch current, err := s.renew(ctx, accountID, target, claim.Address); {
		case errors.Is(err, errDNSSilent):
			return Unusable(claim.Field, claim.Origin(), "its verification is due again, and "+err.Error())
		case err != nil:
			return err
		case current.Verification.Lapsed:
			advice = fmt.Sprintf("the token of %s is no longer published; restore it and call POST /targets/%s/verify", target.Name(), target.ID)
		case current.covers(claim.Address):
			return nil
		default:
			advice = fmt.Sprintf("the verification of %s does not cover %s on port %d; verify the domain by DNS, or register %s",
				target.Name(), claim.Host, claim.Port, name)
		}
	}
	return refuse(advice + "; or " + askOperator)
}
