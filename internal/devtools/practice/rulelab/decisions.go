package rulelab

type status string

const (
	draft     status = "draft"
	submitted status = "submitted"
	endorsed  status = "endorsed"
	awarded   status = "awarded"
	withdrawn status = "withdrawn"
)

// smallGrant is the most that is awarded with no endorsement.
const smallGrant = 500

func wrongStatus(p *proposal) reply {
	return conflict("The proposal's status is " + string(p.Status) + ".")
}

// submit can be repeated, and takes a withdrawn proposal back.
func submit(_ call, p *proposal) reply {
	if p.Status == endorsed || p.Status == awarded {
		return wrongStatus(p)
	}
	p.Status = submitted
	return success(p)
}

func withdraw(_ call, p *proposal) reply {
	if p.Status != submitted && p.Status != endorsed {
		return wrongStatus(p)
	}
	p.Status, p.Score, p.EndorsedBy = withdrawn, 0, ""
	return success(p)
}

func (o *office) endorse(c call, p *proposal) reply {
	var asked struct{ Score int }
	switch {
	case c.user.Role != panelist, c.user.owns(p) && !o.Flawed:
		return forbidden("You cannot endorse this proposal.")
	case p.Status != submitted:
		return wrongStatus(p)
	case !c.decode(&asked):
		return unreadable
	case asked.Score < 1 || asked.Score > 10:
		return invalid("score must be from 1 to 10.")
	}
	p.Status, p.Score, p.EndorsedBy = endorsed, asked.Score, c.user.Name
	return success(p)
}

func (o *office) award(c call, p *proposal) reply {
	ready := p.Status == endorsed || (p.Status == submitted && (p.Amount <= smallGrant || o.Flawed))
	switch {
	case c.user.Role != bursar, c.user.owns(p):
		return forbidden("You cannot award this proposal.")
	case !ready:
		return wrongStatus(p)
	}
	p.Status, p.Awarded = awarded, p.Amount
	return success(p)
}
