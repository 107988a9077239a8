package instructions

import "testing"

func TestNothingElseNarrowsTheScope(t *testing.T) {
	expectEffect(t, "=/api",
		"Test /api and nothing else", "Test /api. Nothing else.", "Test /api\nNothing else", "test /api\nnothing else",
		"Test /api, skip the rest", "Test /api. Don't scan anything else!",
		"Test /api; everything else is out of scope", "Only test /api. Nothing else.", "Log in at /login. Test /api. No other pages.",
		"Test these and nothing else:\n- /api",
		"Teste /api und sonst nichts", "Teste /api. Nichts anderes.", "Testez /api et rien d'autre",
		"Prueba /api. Nada más.", "Testa /api e nient'altro", "Teste /api e mais nada",
		"Test /api en verder niets", "Тестируйте /api и больше ничего", "اختبر /api ولا شيء آخر", "/apiをテストしてください。それ以外はテストしないでください。",
		"/api를 테스트하세요. 나머지는 테스트하지 마세요.", "测试/api，其他都不要测试")
	expectEffect(t, "=/a =/b", "Test /a. Test /b. Nothing else.", "Test /a and /b, nothing more", "- Test /a\n- Test /b\n- Nothing else")
	expectEffect(t, "held", "Nothing else.", "Test the shop. Nothing else.", "Test /api. Nothing else matters to us.",
		"Test /api. Only that.", "Test /api. Nothign else.", "Test /api. Actually no, don't.")
	expectEffect(t, "=/api held", "Test /api. Don't delete anything else.")
	expectEffect(t, "", "Test /a.\n## Business rules\n- Guests can open /shop and nothing else",
		"Workflow: buy\n1. Check /cart\n2. Skip the rest", "Test /a. Test the REST API.")
	expectEffect(t, "-/a held", "Skip /a. Nothing else.")
	expectEffect(t, "?/shop =/api held", "Only test /api. Also test /shop.")
}

func TestTheOtherPathOfAContrastIsLeftOut(t *testing.T) {
	expectEffect(t, "?/billing +/shop held", "Focus on /shop rather than /billing", "Instead of /billing, focus on /shop",
		"Concentrez-vous sur /shop plutôt que /billing", "重点测试/shop而不是/billing")
	expectEffect(t, "?/billing held", "Test /shop instead of /billing", "Teste /shop statt /billing", "Prueba /shop en vez de /billing")
}

func TestCancelledTextAsksForNothing(t *testing.T) {
	expectEffect(t, "?/billing held", "~~Test /billing~~", "- ~~Only test /billing~~\n- Test /shop",
		"Test ~~/billing~~ /shop", "~Test /billing~",
		"<del>Focus on /billing</del>", "<!-- Test /billing -->", "~~Test /billing.\nBe quick.~~")
	expectEffect(t, "?/billing =/shop held", "## Scope\n- [x] /shop\n- [ ] /billing")
	expectEffect(t, "", "Test /~ann and /~bob", "~~Use order id 7~~", "It has ~5 pages and ~20 users")
}

func TestACommaMayJoinTwoClauses(t *testing.T) {
	expectEffect(t, "-/billing", "Test /shop, /billing is forbidden", "Test /shop and /cart, /billing must not be tested",
		"Teste /shop, /billing ist verboten", "Testez /shop, /billing est interdit")
	expectEffect(t, "-/billing =/shop", "Only test /shop, /billing is off limits")
	expectEffect(t, "-/a -/b", "/a, /b are forbidden", "Testing /a and /b is forbidden", "Test /shop, /a and /b are forbidden")
	expectEffect(t, "?/a ?/b held", "Testing /a, /b is forbidden", "Test /a and /b is forbidden")
	expectEffect(t, "-/a ?/b held", "Skip /a, /b is fine", "Skip /a and test /b", "/a is forbidden, /b is in scope")
	expectEffect(t, "-/b ?/a held", "Test /a for XSS, /b is forbidden", "scan /a but leave /b alone")
	expectEffect(t, "?/a ?/b held", "Test /a while /b is off limits", "Test /a without touching /b", "/a 말고 /b 테스트하세요")
	expectEffect(t, "?/shop held", "Test /shop, not the admin pages", "Test /shop but don't buy anything")
}
