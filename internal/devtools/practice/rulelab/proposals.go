package rulelab

import (
	"fmt"
	"slices"
)

const (
	firstProposal    = 1001
	maxCollaborators = 3
	overheadPercent  = 20
)

type proposal struct {
	ID int `json:"id"`
	terms
	Applicant     string    `json:"applicant"`
	Status        status    `json:"status"`
	Score         int       `json:"score"`
	EndorsedBy    string    `json:"endorsed_by,omitempty"`
	Overhead      int       `json:"overhead"`
	Collaborators []string  `json:"collaborators"`
	Comments      []comment `json:"comments"`
	Awarded       int       `json:"awarded"`
	Advanced      int       `json:"advanced"`
	Claimed       int       `json:"claimed"`
	PaidOut       int       `json:"paid_out"`

	advanceBegun bool
}

// terms are what an applicant chooses.
type terms struct {
	Title  string `json:"title"`
	Scheme string `json:"scheme"`
	Amount int    `json:"amount"`
}

type comment struct {
	Author string `json:"author"`
	Text   string `json:"text"`
}

type proposalHandler func(call, *proposal) reply

func (o *office) onProposal(serve proposalHandler) func(call) reply {
	return func(c call) reply {
		p := lookUp(c, o.proposals, firstProposal)
		if p == nil || !c.user.maySee(p) {
			return notFound
		}
		return serve(c, p)
	}
}

func (o *office) onOwn(serve proposalHandler) func(call) reply {
	return o.onProposal(func(c call, p *proposal) reply {
		if !c.user.owns(p) {
			return forbidden("Only the applicant can do this.")
		}
		return serve(c, p)
	})
}

func (o *office) onDraft(serve proposalHandler) func(call) reply {
	return o.onOwn(func(c call, p *proposal) reply {
		if p.Status != draft {
			return wrongStatus(p)
		}
		return serve(c, p)
	})
}

func (o *office) listProposals(c call) reply {
	const newest = 20
	found := []*proposal{}
	for _, p := range slices.Backward(o.proposals) {
		if c.user.maySee(p) && len(found) < newest {
			found = append(found, p)
		}
	}
	return success(list[*proposal]{found})
}

// faultOf says what is wrong with the terms, or gives "".
func (o *office) faultOf(t terms) string {
	switch s := o.scheme(t.Scheme); {
	case t.Title == "":
		return "title is required."
	case s == nil:
		return "scheme must be travel, seed or equipment."
	case t.Amount < 1 || t.Amount > s.Ceiling:
		return fmt.Sprintf("amount must be from 1 to %d in this scheme.", s.Ceiling)
	}
	return ""
}

func (o *office) createProposal(c call) reply {
	var asked terms
	if !c.decode(&asked) {
		return unreadable
	}
	if fault := o.faultOf(asked); fault != "" {
		return invalid(fault)
	}
	p := &proposal{ID: firstProposal + len(o.proposals), terms: asked, Applicant: c.user.Name, Status: draft,
		Collaborators: []string{}, Comments: []comment{}}
	o.proposals = append(o.proposals, p)
	return created(p)
}

func (o *office) editProposal(c call, p *proposal) reply {
	asked := struct {
		terms
		Score int
	}{p.terms, p.Score}
	if !c.decode(&asked) {
		return unreadable
	}
	if fault := o.faultOf(asked.terms); fault != "" {
		return invalid(fault)
	}
	if asked.Amount < p.Amount {
		p.Overhead = min(p.Overhead, maxOverhead(asked.Amount))
	}
	p.terms = asked.terms
	if o.Flawed {
		p.Score = asked.Score
	}
	return success(p)
}

func maxOverhead(amount int) int { return amount * overheadPercent / 100 }

func (o *office) setOverhead(c call, p *proposal) reply {
	var asked struct{ Overhead int }
	base := p.Amount
	if o.Flawed {
		base = o.scheme(p.Scheme).Ceiling
	}
	switch {
	case !c.decode(&asked):
		return unreadable
	case asked.Overhead < 0 || asked.Overhead > maxOverhead(base):
		return invalid("overhead is out of range.")
	}
	p.Overhead = asked.Overhead
	return success(p)
}

func (o *office) addCollaborator(c call, p *proposal) reply {
	var asked struct{ Name string }
	switch {
	case !c.decode(&asked):
		return unreadable
	case asked.Name == "":
		return invalid("name is required.")
	case slices.Contains(p.Collaborators, asked.Name):
		return success(p)
	case len(p.Collaborators) >= maxCollaborators && !o.Flawed:
		return conflict("The team is full.")
	}
	p.Collaborators = append(p.Collaborators, asked.Name)
	return created(p)
}

func addComment(c call, p *proposal) reply {
	var asked struct{ Text string }
	switch {
	case !c.decode(&asked):
		return unreadable
	case asked.Text == "":
		return invalid("text is required.")
	}
	p.Comments = append(p.Comments, comment{c.user.Name, asked.Text})
	return created(p)
}
