package spec

import "testing"

func TestARulesRouteReachesNoOtherAction(t *testing.T) {
	for address, want := range map[string]bool{
		"http://a.invalid/orders/7?do=pay": true, "http://a.invalid/orders/7/?x=1&do=pay": true, "http://a.invalid/orders/7/items?do=pay": false,
		"http://a.invalid/orders/7": false, "http://a.invalid/orders/7?do=pay&do=ship": false, "http://a.invalid/orders?do=pay": false,
	} {
		if OnRoute("post /orders/{id}?do=pay", "POST", address) != want || OnRoute("PUT /orders/*?do=pay", "POST", address) {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestARuleKeepsItsIDHoweverItIsWorded(t *testing.T) {
	id := func(r Rule) string {
		r, wrong := r.Normalised()
		if wrong != nil {
			t.Fatal(wrong)
		}
		return r.ID()
	}
	// Applications store their decisions under it.
	const stored = "rule_23ab044ca2c9"
	plain := Rule{Kind: RuleCount, Route: "POST /orders/*/coupon", Field: "code"}
	reworded := Rule{Kind: " Count", Text: "Nur einmal", Route: "post /orders/:order/coupon/", Field: "/code", Max: new(1.0), Per: PerRecord,
		Watch: "/total"}
	if id(plain) != stored || id(reworded) != stored {
		t.Errorf("got %s and %s", id(plain), id(reworded))
	}
	if plain.Max = new(2.0); id(plain) == stored {
		t.Error("another limit has the same id")
	}
}
