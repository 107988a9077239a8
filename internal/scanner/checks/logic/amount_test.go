package logic

import "testing"

func TestAmountsAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]float64{
		"2500": 2500, "2.500": 2.5, "0.125 kg": 0.125, "2,500": 2500, "$2,500.75": 2500.75, "2.500,75 €": 2500.75, "2.500 €": 2500,
		"2\u00a0500,75": 2500.75, "CHF 2'500.75": 2500.75, "-$5.00": -5, "12,5": 12.5, "1.234.567": 1234567, "3 items": 3,
	} {
		if got := stateOf(text); !got.isNumber || got.number != want {
			t.Errorf("%q is %+v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"2027-01-05", "12:30", "paid"} {
		if stateOf(text).isNumber {
			t.Errorf("%q passes for a number", text)
		}
	}
}
