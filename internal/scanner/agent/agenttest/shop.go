package agenttest

import "assay/internal/scanner/agent"

// The parts of tests for the practice shop.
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

// ShopScript types and tests every rule of the practice shop's instructions, as a good model might.
func ShopScript() Script {
	const total, status = SeeOrder + `,"watch":"/total"}`, SeeOrder + `,"watch":"/status"}`
	return Script{
		agent.BusinessLogic: {{
			`test_rule {"rule":{"sentence":1,"kind":"count","field":"code"},"setup":[` + NewOrder + `,` + TwoTins + `],"action":` +
				UseCoupon + `,` + total,
			`test_rule {"rule":{"sentence":2,"kind":"range","field":"quantity","min":1,"max":10},"setup":[` + NewOrder + `],"action":` +
				TwoTins + `,` + total,
			`test_rule {"rule":{"sentence":3,"kind":"server_sets","field":"price"},"value":1,"setup":[` + NewOrder + `],"action":` +
				TwoTins + `,` + total,
			`test_rule {"rule":{"sentence":4,"kind":"after","setup_step":2},"setup":[` + NewOrder + `,` + OrderStep("pay") +
				`],"action":` + OrderStep("ship") + `,` + status,
			`test_rule {"rule":{"sentence":5,"kind":"not_after","setup_step":3},"setup":[` + NewOrder + `,` + OrderStep("pay") +
				`,` + OrderStep("ship") + `],"action":` + OrderStep("cancel") + `,` + status,
			`test_rule {"rule":{"sentence":8,"kind":"count","field":"code"},"observe":{"url":"/wallet"},"watch":"Balance:",` +
				`"setup":[{"method":"POST","url":"/gift-cards","form":{"csrf_token":"{{token}}"},"save":{"card":"Your code:"}}],` +
				`"action":{"method":"POST","url":"/wallet/redeem","form":{"code":"{{card}}","csrf_token":"{{token}}"}}}`,
		}},
		agent.AccessControl: {{
			`test_rule {"rule":{"sentence":6,"kind":"role_only","roles":["manager"]},"other":"primary","setup":[` + NewOrder + `],` +
				`"action":{"as":"manager","method":"POST","url":"/api/orders/{{order}}/approve","json":{}},` + status,
			`test_rule {"rule":{"sentence":7,"kind":"owner_only"},"other":"bob","action":{"url":"/api/wishlists/{{list}}"},` +
				`"setup":[{"method":"POST","url":"/api/wishlists","json":{"title":"Presents"},"save":{"list":"/id"}}]}`,
		}},
	}
}
