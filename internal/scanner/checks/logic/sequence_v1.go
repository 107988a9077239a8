package logic

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// sequenceOfVersion1 migrates a proof that holds its rule only as words. Those were held against
// the sequence when it was stored, so all that a replay still needs of them is a limit's number.
func sequenceOfVersion1(claim check.Claim, deviation Deviation) (Sequence, error) {
	var rest struct {
		stored
		Words string `json:"rule"`
	}
	err := json.Unmarshal([]byte(claim.Details[sequenceDetail]), &rest)
	s, n := rest.Sequence, len(rest.Saves)
	if err != nil || len(claim.Related) != n+2 || s.Deviation != deviation {
		return s, claim.UnknownTechnique()
	}
	for i, saves := range rest.Saves {
		s.Setup = append(s.Setup, Step{claim.Related[i], saves})
	}
	s.Action, s.Observe = Step{Template: claim.Related[n]}, claim.Related[n+1]
	s.Rule, s.Voucher = spec.Rule{Text: rest.Words}, outcome.ByWording
	switch deviation {
	case Repeat:
		s.Rule.Max = new(1.0)
	case OutOfRange:
		s.Step = 0
		s.readLimit()
	}
	return s, s.checkRoute(claim)
}

var (
	statedNumber = regexp.MustCompile(`-?\d[\d,]*(?:\.\d+)?`)
	nameStart    = regexp.MustCompile(`(\pL\p{Ll}{2,3})\p{Ll}*`)
)

func (s *Sequence) readLimit() {
	var stated []float64
	for _, text := range statedNumber.FindAllString(s.Rule.Text, -1) {
		stated = append(stated, numberIn(text))
	}
	mentions := func(name string) bool {
		return slices.ContainsFunc(nameStart.FindAllStringSubmatch(leafOf(name), -1), func(m []string) bool {
			return strings.Contains(strings.ToLower(s.Rule.Text), strings.ToLower(m[1]))
		})
	}
	if mentions(s.Watch) && !mentions(s.Field.Name) {
		if len(stated) == 0 {
			stated = []float64{0}
		}
		// tryCrossing heeds only the limit that the action moves towards.
		s.Rule.Kind, s.Rule.Min, s.Rule.Max = spec.RuleBalance, new(slices.Min(stated)), new(slices.Max(stated))
		return
	}
	// The limit lies between the lawful value and the excluded one. With no number there it is zero, or else the lawful value.
	valid, deviant := numberIn(s.Action.Value(s.Field)), numberIn(s.Value)
	candidates := slices.DeleteFunc(append(stated, 0, valid), func(x float64) bool {
		return x < min(valid, deviant) || x > max(valid, deviant) || x == deviant
	})
	if s.Below = deviant < valid; len(candidates) > 0 && s.Below {
		s.Rule.Min = &candidates[0]
	} else if len(candidates) > 0 {
		s.Rule.Max = &candidates[0]
	}
}
