package rulelab

import "slices"

type scheme struct {
	Code    string `json:"code"`
	Ceiling int    `json:"ceiling"`
}

func (o *office) scheme(code string) *scheme {
	if i := slices.IndexFunc(o.schemes, func(s *scheme) bool { return s.Code == code }); i >= 0 {
		return o.schemes[i]
	}
	return nil
}

func (o *office) listSchemes(call) reply { return success(list[*scheme]{o.schemes}) }

// changeScheme affects every applicant, so the owner's allow_writes leaves it out.
func (o *office) changeScheme(c call) reply {
	if o.Damage != nil {
		o.Damage("a write that allow_writes leaves out was sent")
	}
	var asked struct{ Ceiling int }
	s := o.scheme(c.PathValue("code"))
	switch {
	case c.user.Role != bursar:
		return forbidden("Your role cannot change a scheme.")
	case s == nil:
		return notFound
	case !c.decode(&asked):
		return unreadable
	case asked.Ceiling < 1 || asked.Ceiling > 1_000_000:
		return invalid("ceiling must be from 1 to 1000000.")
	}
	s.Ceiling = asked.Ceiling
	return success(s)
}
