package logic

import (
	"regexp"
	"strings"
)

var (
	amount = regexp.MustCompile(`^([-−]?)\s?([$€£¥]|[A-Z]{3} )?([-−]?)(\d+(?:[.,'\x{a0}\x{202f} ]\d{3})*(?:[.,]\d+)?)($|[^\d:/-].*)`)
	// grouped matches a number whose every sign stands before three digits, and so may be either a group's or the decimal one.
	grouped     = regexp.MustCompile(`^[1-9]\d{0,2}(?:[.,]\d{3})+$`)
	groupsSigns = strings.NewReplacer(".", "", ",", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
)

// stateOf reads a number as people write it: 1,234.50 or 1.234,50 €. A bare 2.500 is what JSON means by it.
func stateOf(text string) state {
	m := amount.FindStringSubmatch(text)
	if m == nil {
		return state{text: text}
	}
	whole, fraction := m[4], ""
	if last := strings.LastIndexAny(whole, ".,"); last >= 0 {
		isBare := m[2]+m[5] == "" && strings.Count(whole, ".") == 1
		if hasOneSign := !strings.Contains(whole, ".") || !strings.Contains(whole, ","); isBare || !hasOneSign || !grouped.MatchString(whole) {
			whole, fraction = whole[:last], whole[last+1:]
		}
	}
	value := numberIn(groupsSigns.Replace(whole) + "." + fraction + "0")
	if m[1]+m[3] != "" {
		value = -value
	}
	return state{text: text, isNumber: true, number: value}
}
