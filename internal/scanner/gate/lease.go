package gate

import (
	"slices"

	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate/session"
)

// Lease lets another process act as one user's gate, with a share of the
// budget and the rate. It is plain data, and holds that user's secrets.
type Lease struct {
	// Scan has no other user's credentials, and no password of a login that yields a session.
	Scan    spec.Scan        `json:"scan"`
	Session session.Saved    `json:"session"`
	Login   *loginRights     `json:"login,omitempty"`
	Logouts []uint64         `json:"logouts,omitempty"`
	Editors []Editor         `json:"editors,omitempty"`
	Reach   netguard.Permits `json:"reach"`
	// Requests is 0 when the budget is spent.
	Requests int     `json:"requests"`
	Rate     float64 `json:"rate"`
	// part is the lender's record of the share of its rate.
	part float64
}

// Receipt is a borrower's account of a lease.
type Receipt struct {
	Activity Activity         `json:"ledger"`
	Cookies  []session.Cookie `json:"cookies,omitempty"`
}

// Lend sets aside up to maxRequests, and half of the rate that is left, until Settle.
func (g *Gate) Lend(maxRequests int) Lease {
	lease := Lease{Scan: g.cfg, Session: g.session.Save(), Login: g.login, Reach: g.reach}
	lease.Scan.Authentication = g.session.Given()
	lease.Scan.Identities, lease.Scan.Retired, lease.Scan.APIDescription = nil, nil, nil
	lease.part, lease.Rate = g.pace.lend()
	g.mu.Lock()
	defer g.mu.Unlock()
	lease.Requests = max(0, min(maxRequests, g.limit-g.activity.Requests-g.lent))
	lease.Logouts, lease.Editors = slices.Clone(g.activity.Logouts), slices.Clone(g.activity.Editors)
	g.lent += lease.Requests
	return lease
}

// Borrow builds the gate of a lease. opts.Dial must hold to lease.Reach.
func Borrow(lease Lease, opts Options) (*Gate, error) {
	g, err := New(lease.Scan, opts)
	if err != nil {
		return nil, err
	}
	g.login, g.limit, g.activity.Logouts = lease.Login, lease.Requests, lease.Logouts
	// Only the lender can count records against the caps.
	g.activity.Editors, g.caps = lease.Editors, Caps{}
	if lease.Rate > 0 {
		g.pace.permitted = lease.Rate
	}
	g.session.Load(lease.Session)
	return g, nil
}

// Receipt gives what the lender must learn from a borrowed gate.
func (g *Gate) Receipt() Receipt {
	return Receipt{Activity: g.Activity(), Cookies: g.session.Acquired()}
}

// Settle ends a lease that Lend returned. Call it once. If the borrower gave no
// receipt, pass Lease.Forfeit.
func (g *Gate) Settle(lease Lease, receipt Receipt) {
	g.pace.repay(lease.part)
	// A cookie that the borrower only handed back may have been renewed meanwhile.
	g.session.Restore(slices.DeleteFunc(slices.Clone(receipt.Cookies), func(c session.Cookie) bool {
		return slices.Contains(lease.Session.Cookies, c)
	}))
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lent -= lease.Requests
	g.activity.Requests += max(0, min(receipt.Activity.Requests, lease.Requests))
	for _, row := range receipt.Activity.Writes {
		row.URL = g.redactor.Text(row.URL)
		g.activity.Writes = withRow(g.activity.Writes, row)
	}
	for _, row := range receipt.Activity.Blocked {
		row.URL = g.redactor.Text(row.URL)
		g.activity.addBlocked(row)
	}
	g.activity.addLent(receipt.Activity)
}

// Forfeit is the receipt of a borrower that was not heard from: it may have sent all it could.
func (l Lease) Forfeit() Receipt { return Receipt{Activity: Activity{Requests: l.Requests}} }
