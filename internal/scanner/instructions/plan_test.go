package instructions

import (
	"fmt"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

// outline shows a plan's lists that are not empty, one a line.
func outline(p spec.Plan) string {
	var data, flows, lines []string
	for _, d := range p.TestData {
		data = append(data, d.Name+map[bool]string{false: "=", true: "=secret "}[d.Secret]+d.Value)
	}
	for _, w := range p.Workflows {
		flows = append(flows, fmt.Sprintf("%s(%s)", w.Name, strings.Join(w.Steps, " > ")))
	}
	labels := []string{"exclude", "only", "unclear", "focus", "data", "flow", "rule", "context"}
	for i, list := range [][]string{p.Exclusions, p.Only, p.NotUnderstood, p.Focus, data, flows, p.Rules, p.Context} {
		if len(list) > 0 {
			lines = append(lines, labels[i]+": "+strings.Join(list, " | "))
		}
	}
	return strings.Join(lines, "\n")
}

func expectPlans(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := outline(Read(text)); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", text, got, want)
		}
	}
}

// expectEach checks that each sentence goes, whole, to the one list.
func expectEach(t *testing.T, list string, sentences ...string) {
	t.Helper()
	for _, sentence := range sentences {
		expectPlans(t, map[string]string{sentence + ".": list + ": " + sentence})
	}
}

func TestABusinessRuleIsNoExclusion(t *testing.T) {
	expectEach(t, "rule",
		"Users must not access other users' orders", "A customer cannot use a coupon twice", "Customers must never skip payment",
		"a coupon works once", "quantity must be between 1 and 10", "only managers can approve", "an order cannot be changed after it ships",
		"Users must not access /admin", "Logged-in users can’t open invoices other than their own", "Coupons cannot be used twice",
		"The balance must not go below zero", "/admin must not be accessed by guests", "Verify that guests cannot submit reviews",
		"Users without a plan should not be able to use exports and must not change their role", "The API must not accept negative prices",
		"One coupon per order", "Refunds require a manager", "A shipped order cannot be changed", "Prices must not be changed by the client")
	expectPlans(t, map[string]string{
		"## Business rules\n- Orders must not be deleted\n- Sale items are excluded from coupons\n- Totals add up": "rule: Orders must not " +
			"be deleted | Sale items are excluded from coupons | Totals add up",
		"Invariants:\n1. Stock stays positive\n2. Do not test /stock": "exclude: /stock\n" +
			"rule: Stock stays positive",
		"Rules:\n- Totals add up\n- Orders must not be deleted\n- Be gentle": "unclear: Orders must " +
			"not be deleted\nrule: Totals add up\ncontext: Be gentle",
		"Guests must not access:\n- /admin\n- reports": "rule: Guests must not " +
			"access: /admin | Guests must not access: reports",
		"## Geschäftsregeln\n- Ein Gutschein darf nicht zweimal gelten\n- /kasse nicht testen": "exclude: /kasse\n" +
			"rule: Ein Gutschein darf nicht zweimal gelten",
		"Règles métier :\n- Un bon ne sert pas deux fois": "rule: Un bon ne sert pas deux fois",
		"Rule: totals add up":                             "rule: totals add up",
		"a coupon works once\nonly managers can approve":  "rule: a coupon works once | only managers can approve",
	})
}

func TestWhatMayAddressTheTesterStaysAnExclusion(t *testing.T) {
	expectEach(t, "unclear",
		"Do not touch the billing area", "You must not test payments", "The scanner should never send mail", "Billing must not be tested",
		"Users must not be deleted", "Orders must not be changed", "Test users must not submit payments", "As admin do not delete anything",
		"The app must not send emails", "Real orders must not be changed after login", "Customers cannot use refunds, so avoid them",
		"The contact form must not be submitted more than once", "Payments must not go through", "Users cannot pay and must not be deleted",
		"Agents must not use the checkout", "First skip billing, then test the rest", "Do not use order id 7")
	expectPlans(t, map[string]string{
		"Users cannot delete orders, so do not test /orders":    "exclude: /orders",
		"## Business rules\n- Billing must not be tested":       "unclear: Billing must not be tested",
		"## Business rules\n- Never delete orders":              "unclear: Never delete orders",
		"## Out of scope\n- Users must not access billing":      "unclear: Out of scope: Users must not access billing",
		"Do not test the\nbilling pages: /billing":              "exclude: /billing",
		"Skip the slow pages, e.g. /export, etc. and /etc.php.": "exclude: /export | /etc.php",
		"Do not test:\n- billing\n| /a | x |\nurl: /b":          "exclude: /a | /b",
		"Do not test: cart -> pay -> confirm":                   "unclear: Do not test: cart -> pay -> confirm",
	})
}

func TestFocus(t *testing.T) {
	expectPlans(t, map[string]string{
		"focus on /api/orders":                       "focus: /api/orders",
		"Prioritise /a and `/b/*`.":                  "focus: /a | /b/*",
		"/checkout is the top priority":              "focus: /checkout",
		"Focus on /a rather than /b":                 "exclude: /b\nunclear: Focus on /a rather than /b\nfocus: /a",
		"Focus on /x but do not test /y":             "exclude: /y\nfocus: /x",
		"Focus on /x, /y is out of scope":            "exclude: /y\nfocus: /x",
		"Skip /a, focus on /b":                       "exclude: /a\nfocus: /b",
		"Focus on access control":                    "context: Focus on access control",
		"/blog has low priority":                     "context: /blog has low priority",
		"## Focus areas\n- /a\n- uploads\n# X\n- /b": "exclude: /b\nunclear: /b\nfocus: /a\ncontext: uploads | X",
		"Focus on:\n/a\n/b":                          "focus: /a | /b",
	})
}

func TestData(t *testing.T) {
	expectPlans(t, map[string]string{
		"use order id 1042": "data: order id=1042",
		"Use coupon code SAVE10 and the SKU `red shoe`.":    "data: coupon code=SAVE10 | SKU=red shoe",
		"test card: 4242 4242 4242 4242":                    "data: test card=4242 4242 4242 4242",
		"order_id = 7\ncountry = de":                        "data: order_id=7 | country=de",
		"use order id 1\nuse coupon FREE\nuse username bob": "data: order id=1 | coupon=FREE | username=bob",
		`Use "Ada, Countess" as the display name`:           "data: display name=Ada, Countess",
		"The test order id is 1042.":                        "data: test order id=1042",
		"For refunds, use order 12":                         "data: order=12\ncontext: For refunds, use order 12",
		"do not test /a\nuse order id 7":                    "exclude: /a\ndata: order id=7",
		"Use a=7 and `user_id=9`":                           "data: a=7 | user_id=9",
		"Use order id 5 but do not test /billing":           "exclude: /billing\ndata: order id=5",
		"Test data: order id 3, coupon X1":                  "data: order id=3 | coupon=X1",
		"## Test data\n- **City**: New York\n- order id 9\n- whatever fits": "data: City=New York | order id=9\n" +
			"context: whatever fits",
		"Test data:\n\n| Field | Value |\n|---|---|\n| order id | `7` |\n| PIN | 9931 |": "data: PIN=secret 9931 | order id=7",
		"# Test data\n| sku | price |\n|-|-|\n| A1 | 5 |":                                "data: sku=A1 | price=5",
	})
	expectEach(t, "context", "use the search page", "Use the REST API", "We use Django 4", "Use at most 5 threads", "Note: 2 servers run it",
		"Use the coupon form", "Stack: Rails", "This is a bookshop", "You should be gentle")
}

func TestSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"log in as bob with password hunter2":                 "hunter2",
		"Log in as bob with password swordfish.":              "swordfish",
		"The password for the admin is Tr0ub4dor&3! Be nice.": "Tr0ub4dor&3!",
		"API key: abcdef":                                                 "abcdef",
		"**Password:** `a b. c’d`":                                        "a b. c’d",
		"API key:\n```\nk-etc.91\n```":                                    "k-etc.91",
		"Sign in with password\nhunter2 today":                            "hunter2",
		"DB_PASSWORD=x9y8z7 and PIN 4821":                                 "x9y8z7 4821",
		`Send {"accessToken": "opaque"}`:                                  "opaque",
		"Authorization: Bearer abc.def.123":                               "abc.def.123",
		"Open /feed?token=s3cr3t&page=2":                                  "s3cr3t",
		"Use https://bob:letmein@shop.invalid":                            "letmein",
		"Do not use the token t0ps3cret":                                  "t0ps3cret",
		"Pay with sk_test_0123456789abcdef":                               "sk_test_0123456789abcdef",
		"Log in as admin:Passw0rd":                                        "Passw0rd",
		"## Credentials\n- alice@example.com / S3cret!\n- bob / letmein":  "S3cret! letmein",
		"| User | Password | Note |\n|-|-|-|\n| al | open | do not use |": "open",
		"## Out of scope\n- the vault (password: hunter2)":                "hunter2",

		"Test the password reset flow. The password must be long. A token expires. The password is hashed.":                         "",
		"The token is single-use. Accounts: a@example.com / b@example.com. Key areas: billing. Sort key: name. Token: /oauth/token": "",
		"Users log in with username / password. The password is 8 characters. Try password brute-force.":                            "",
	} {
		plan := Read(text)
		if got := strings.Join(plan.Secrets(), " "); got != want {
			t.Errorf("%q has the secrets %q, want %q", text, got, want)
		}
		// What is left of a secret that was cut would pass a redactor.
		shown := outline(plan)
		for _, secret := range plan.Secrets() {
			if shown = strings.ReplaceAll(shown, secret, ""); len(secret) > 5 && strings.Contains(shown, secret[:len(secret)-1]) {
				t.Errorf("%q: the plan holds a part of %q:\n%s", text, secret, shown)
			}
		}
	}
}

func TestWorkflows(t *testing.T) {
	expectPlans(t, map[string]string{
		"Workflow: checkout\n1. Open /cart\n2. Skip the optional gift wrap\n3. Pay": "flow: checkout(Open /cart > Skip the optional gift " +
			"wrap > Pay)",
		"## Refund flow\n- Skip the survey and go to /refund\n- Do not test /bank": "exclude: /bank\nflow: Refund(Skip the survey and go " +
			"to /refund > Do not test /bank)",
		"Steps to order:\n1. Use coupon X1\n2. Never click Pay": "unclear: Never click Pay\ndata: coupon=X1\n" +
			"flow: order(Use coupon X1 > Never click Pay)",
		"# Workflow: a\n1. One\n2. Skip /b\n- Skip payments": "exclude: /b\nunclear: Skip payments\n" +
			"flow: a(One > Skip /b)",
		"## Workflows\n### Buy\n1. a\n2. b\n### Return\n1. c\n### Notes\n- skip d": "unclear: skip d\nflow: Buy(a > b) | Return(c)\n" +
			"context: Notes",
		"Workflows:\n- Buy\n  1. a\n  2. b\n- return: c -> d":    "flow: Buy(a > b) | return(c > d)",
		"checkout flow: add to cart -> skip wrapping -> confirm": "flow: checkout(add to cart > skip wrapping > confirm)",
		"To order, first log in, then add a book, and then pay.": "flow: order(log in > add a book > pay)",
		"First sign up. Then confirm. Finally, log in. It is slow.": "flow: workflow(sign up > confirm > log in)\n" +
			"context: It is slow",
		"Signup flow: register, confirm, log in": "flow: Signup(register > confirm > log in)",
		"## Workflow: empty":                     "context: Workflow: empty",
	})
}

func TestFits(t *testing.T) {
	for _, c := range []struct {
		datum     spec.Datum
		fit, miss string
	}{
		{spec.Datum{Name: "order id", Value: "7"}, "order_id orderId order-id data.orderId order order[id] items[0].ORDER_ID",
			"id code user_id order.user_id order.note reorder_id"},
		{spec.Datum{Name: "coupon code", Value: "SAVE10"}, "coupon coupon_code", "id code user_id zip_code"},
		{spec.Datum{Name: "test card", Value: "4242"}, "card cardNumber", "test number card_cvc"},
		{spec.Datum{Name: "user", Value: "bob"}, "user username", "user_id name"},
		{spec.Datum{Name: "test id", Value: "1"}, "testId", "id test"},
		{spec.Datum{}, "", "id _ 0"},
	} {
		for want, names := range map[bool]string{true: c.fit, false: c.miss} {
			for name := range strings.FieldsSeq(names) {
				if Fits(c.datum, name) != want {
					t.Errorf("%q fits %q: %t", c.datum.Name, name, !want)
				}
			}
		}
	}
}
