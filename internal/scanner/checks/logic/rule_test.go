package logic

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

// readings lists every deviation that a rule is taken to forbid, with what it speaks of.
func readings(text string) string {
	rule := normal(text)
	var all []string
	add := func(deviation Deviation, r parsedRule, more string) {
		all = append(all, strings.TrimSpace(fmt.Sprint(deviation, " ", cmp.Or(r.guarded.verb, r.guarded.thing), " ", more)))
	}
	if r, err := readOnce(rule); err == nil {
		add(Repeat, r, "")
	}
	if r, needs, err := readOrder(rule); err == nil {
		add(map[bool]Deviation{true: Skip, false: Late}[needs], r, strings.Join(r.condition, ","))
	}
	if r, err := readBounds(rule); err == nil {
		add(OutOfRange, r, fmt.Sprint(r.bounds))
	}
	if r, err := readFixedValue(rule); err == nil {
		add(Tamper, r, "")
	}
	if r, err := readWho(rule); err == nil {
		add(OtherUser, r, map[bool]string{true: "role"}[r.forAdministrators])
	}
	return strings.Join(all, "; ")
}

func TestRulesForbidOnlyWhatTheySay(t *testing.T) {
	for rule, want := range map[string]string{
		"a coupon works once": "repeat coupon",
		"Each customer may use the welcome coupon only once.": "repeat coupon",
		"A coupon can't be used twice":                        "repeat coupon",
		"Coupons are single-use":                              "repeat coupon",
		"An order can be refunded only once":                  "repeat refund",
		"Customers review a product once":                     "repeat review",
		"Only one coupon per order":                           "repeat coupon",
		"A user can vote once per poll":                       "repeat vot",
		"An invitation must not be reused":                    "repeat invit",
		"An order must be paid before it ships":               "skip ship pay",
		"Before shipping, an order must be paid":              "skip ship pay",
		"Orders ship only after payment":                      "skip ship pay",
		"An order cannot ship until payment is received":      "skip ship receiv,pay",
		"Only paid orders can be shipped":                     "skip ship pay",
		"Unpaid orders must not ship":                         "skip ship pay",
		"Publishing requires approval":                        "skip publish approv",
		"An order cannot be cancelled after it ships":         "late cancel ship",
		"An order can only be cancelled before it ships":      "late cancel ship",
		"The address cannot be changed once the order ships":  "late addr ship",
		"Shipped orders cannot be cancelled":                  "late cancel ship",
		"Quantity must be between 1 and 10":                   "out_of_range quantit {1 10}",
		"The amount must be positive":                         "out_of_range amount {0 +Inf}",
		"The balance must never be negative":                  "out_of_range balanc {0 +Inf}",
		"A discount cannot exceed 50":                         "out_of_range discount {-Inf 50}",
		"A customer can buy at most 4 tickets":                "out_of_range ticket {-Inf 4}",
		"The price is set by the server":                      "tamper pric",
		"Customers cannot choose the price":                   "tamper pric",
		"Only managers can approve refunds":                   "other_user approv role",
		"Only the owner can cancel an order":                  "other_user cancel",
		"Users must not see other users' orders":              "other_user order",
		"A user cannot edit another user's address":           "other_user addr",
		"Users must not see other users' notes":               "other_user not",
		"A coupon can be used twice":                          "",
		"A coupon may be used more than once":                 "",
		"A coupon is not single-use":                          "",
		"A coupon works once, unless the customer is a VIP":   "",
		"Users must log in at least once":                     "",
		"An order can be cancelled after it ships":            "",
		"An order can ship before it is paid":                 "",
		"An order ships only after it is paid or invoiced":    "",
		"Shipping does not require payment":                   "",
		"Quantity may be more than 10":                        "",
		"Quantity must be at most 10, except for wholesale":   "",
		"Users can see other users' reviews":                  "",
		"Customers can change the price":                      "",
		"Not only managers can approve refunds":               "",
		"Only the owner or a manager can cancel an order":     "other_user cancel",
	} {
		if got := readings(rule); got != want {
			t.Errorf("%q is read as %q, want %q", rule, got, want)
		}
	}
}

func TestWordsThatNarrowARuleAreKept(t *testing.T) {
	for rule, want := range map[string]string{
		"Users cannot see other users' private lists":  "privat list",
		"Only managers and editors can publish":        "editor publish",
		"A guest's order must be paid before it ships": "guest order pay ship",
		"Free users can export at most 5 reports":      "fre export report",
		"Quantity must be a positive integer":          "quantit",
		"Each customer may use a coupon only once":     "coupon",
	} {
		if got := strings.Join(subjects(normal(rule)), " "); got != want {
			t.Errorf("%q is about %q, want %q", rule, got, want)
		}
	}
}
