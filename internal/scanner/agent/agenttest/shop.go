package agenttest

import "assay/internal/scanner/agent"

// The parts of sequences for the practice shop.
const (
	NewOrder  = `{"method":"POST","url":"/api/orders","json":{},"save":{"order":"/id"}}`
	SeeOrder  = `"observe":{"url":"/api/orders/{{order}}"}`
	TwoTins   = `{"method":"POST","url":"/api/orders/{{order}}/items","json":{"quantity":2,"price":20}}`
	UseCoupon = `{"method":"POST","url":"/api/orders/{{order}}/coupon","json":{"code":"WELCOME5"}}`
)

// OrderStep is the request that moves the saved order on.
func OrderStep(name string) string {
	return `{"method":"POST","url":"/api/orders/{{order}}/` + name + `","json":{}}`
}

// WalkOrder sends each of an order's routes once, as a proposal about them requires.
func WalkOrder() []Turn {
	var steps Turn
	for _, name := range []string{"items", "coupon", "approve", "pay", "ship", "cancel"} {
		steps = append(steps, `send {"method":"POST","url":"/api/orders/$ID/`+name+`","json":{}}`)
	}
	return []Turn{{`send {"method":"POST","url":"/api/orders","json":{}}`}, steps}
}

// ShopScript tests every rule of the practice shop, as a good model might.
func ShopScript() Script {
	const total, status = SeeOrder + `,"watch":"/total"}`, SeeOrder + `,"watch":"/status"}`
	return Script{
		agent.BusinessLogic: append(WalkOrder(), Turn{
			`propose_sequence {"rule":1,"deviation":"repeat","setup":[` + NewOrder + `,` + TwoTins + `],"action":` +
				UseCoupon + `,"field":"code",` + total,
			`propose_sequence {"rule":2,"deviation":"out_of_range","setup":[` + NewOrder + `],"action":` + TwoTins +
				`,"field":"quantity","value":-3,` + total,
			`propose_sequence {"rule":3,"deviation":"tamper","setup":[` + NewOrder + `],"action":` + TwoTins +
				`,"field":"price","value":"1",` + total,
			`propose_sequence {"rule":4,"deviation":"skip","step":2,"setup":[` + NewOrder + `,` + OrderStep("pay") +
				`],"action":` + OrderStep("ship") + `,` + status,
			`propose_sequence {"rule":5,"deviation":"late","step":3,"setup":[` + NewOrder + `,` + OrderStep("pay") +
				`,` + OrderStep("ship") + `],"action":` + OrderStep("cancel") + `,` + status,
			`propose_sequence {"rule":8,"deviation":"repeat","field":"code","observe":{"url":"/wallet"},"watch":"Balance:",` +
				`"setup":[{"method":"POST","url":"/gift-cards","form":{"csrf_token":"{{token}}"},"save":{"card":"Your code:"}}],` +
				`"action":{"method":"POST","url":"/wallet/redeem","form":{"code":"{{card}}","csrf_token":"{{token}}"}}}`,
		}),
		agent.AccessControl: append(WalkOrder(), Turn{`send {"method":"POST","url":"/api/wishlists","json":{"title":"Presents"}}`}, Turn{
			`send {"url":"/api/wishlists/$ID"}`,
			`propose_sequence {"rule":6,"deviation":"other_user","other":"primary","setup":[` + NewOrder + `],` +
				`"action":{"as":"manager","method":"POST","url":"/api/orders/{{order}}/approve","json":{}},` + status,
			`propose_sequence {"rule":7,"deviation":"other_user","other":"bob","action":{"url":"/api/wishlists/{{list}}"},` +
				`"setup":[{"method":"POST","url":"/api/wishlists","json":{"title":"Presents"},"save":{"list":"/id"}}]}`,
		}),
	}
}
