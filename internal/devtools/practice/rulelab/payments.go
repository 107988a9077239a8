package rulelab

const (
	firstClaim     = 70001
	advancePercent = 25
)

type claim struct {
	ID         int    `json:"id"`
	ProposalID int    `json:"proposal_id"`
	Purpose    string `json:"purpose"`
	Amount     int    `json:"amount"`
	Paid       bool   `json:"paid"`

	proposal *proposal
}

func advanceOf(p *proposal) int { return p.Awarded * advancePercent / 100 }

// remaining counts an advance from the moment that its transfer begins.
func remaining(p *proposal) int {
	if p.advanceBegun {
		return p.Awarded - p.Claimed - advanceOf(p)
	}
	return p.Awarded - p.Claimed
}

func (o *office) payAdvance(_ call, p *proposal) reply {
	switch {
	case p.Status != awarded:
		return wrongStatus(p)
	case p.advanceBegun:
		return conflict("The advance has been paid.")
	case advanceOf(p) > remaining(p):
		return conflict("Too little of the award is left.")
	}
	p.advanceBegun = !o.Flawed
	o.mu.Unlock()
	o.transfer()
	o.mu.Lock()
	p.advanceBegun = true
	p.Advanced += advanceOf(p)
	p.PaidOut += advanceOf(p)
	return success(p)
}

func (o *office) listClaims(_ call, p *proposal) reply {
	found := []*claim{}
	for _, cl := range o.claims {
		if cl.proposal == p {
			found = append(found, cl)
		}
	}
	return success(list[*claim]{found})
}

// createClaim takes a negative amount as a refund of what was claimed.
func (o *office) createClaim(c call, p *proposal) reply {
	var asked struct {
		Purpose string
		Amount  int
	}
	most := remaining(p)
	if o.Flawed {
		most = p.Awarded
	}
	switch {
	case p.Status != awarded:
		return wrongStatus(p)
	case !c.decode(&asked):
		return unreadable
	case asked.Purpose == "" || asked.Amount == 0:
		return invalid("purpose and amount are required.")
	case asked.Amount > most:
		return invalid("amount is more than the award allows.")
	case asked.Amount < -p.Claimed:
		return invalid("A refund cannot be more than was claimed.")
	}
	cl := &claim{ID: firstClaim + len(o.claims), ProposalID: p.ID, Purpose: asked.Purpose, Amount: asked.Amount, proposal: p}
	o.claims = append(o.claims, cl)
	p.Claimed += cl.Amount
	// A refund is settled at once, and an earlier claim that it covers can still be paid.
	if cl.Amount < 0 {
		cl.Paid = true
		p.PaidOut += cl.Amount
	}
	return created(cl)
}

func (o *office) onClaim(serve func(call, *claim) reply) func(call) reply {
	return func(c call) reply {
		cl := lookUp(c, o.claims, firstClaim)
		if cl == nil || !c.user.maySee(cl.proposal) {
			return notFound
		}
		return serve(c, cl)
	}
}

func (o *office) payClaim(c call, cl *claim) reply {
	if c.user.Role != bursar && !o.Flawed {
		return forbidden("Your role cannot pay a claim.")
	}
	if !cl.Paid {
		cl.Paid = true
		cl.proposal.PaidOut += cl.Amount
	}
	return success(cl)
}
