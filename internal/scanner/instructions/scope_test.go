package instructions

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

// effect shows what a plan does to a scan: -excluded, ?left out, =only, +focus, and whether writes are held.
func effect(p spec.Plan) string {
	var parts, leftOut []string
	for _, omission := range p.LeftOut {
		leftOut = append(leftOut, omission.Paths...)
	}
	for _, path := range p.Exclusions {
		parts = append(parts, map[bool]string{false: "-", true: "?"}[slices.Contains(leftOut, path)]+path)
	}
	for _, path := range p.Only {
		parts = append(parts, "="+path)
	}
	for _, path := range p.Focus {
		parts = append(parts, "+"+path)
	}
	if len(p.NotUnderstood) > 0 {
		parts = append(parts, "held")
	}
	return strings.Join(parts, " ")
}

func expectEffect(t *testing.T, want string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got := effect(Read(text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAnExclusionIsUnderstoodInEachLanguage(t *testing.T) {
	expectEffect(t, "-/billing",
		"Everything but /billing", "Test all pages but /billing.", "/billing must never be hit",
		"Test everything, but not /billing", "Don’t test ／ｂｉｌｌｉｎｇ",
		"Bitte /billing nicht testen.", "Teste alles außer /billing", "Teste alles, aber nicht /billing",
		"Die Rechnungen unter /billing nicht testen, da echtes Geld fließt",
		"Ne testez pas /billing", "Tout sauf « /billing »", "No pruebes /billing", "¡Prueba todo menos /billing!",
		"Non testare /billing", "Não teste /billing",
		"Sla /billing over", "Не тестируйте /billing", "Всё, кроме /billing", "لا تختبر /billing", "/billingはテストしないでください。", "「/billing」以外をテストして",
		"/billing은 테스트하지 마세요", "请不要测试/billing页面。", "除了/billing，其他都测试",
		"Nicht testen:\n- /billing", "## Hors périmètre\n\n* `/billing` (factures)", "除外：\n・/billing",
		"Skip _/billing_", "Skip [billing](/billing)", "Skip /bil\u200bling", "Skip /billing#top")
	expectEffect(t, "-/a -/b", "/a und /b nicht testen", "/aと/bは対象外です", "不要测试/a、/b", "Ne pas tester /a ni /b")
}

func TestOnlyIsUnderstoodInEachLanguage(t *testing.T) {
	expectEffect(t, "=/api",
		"Only test /api", "Test /api only.", "Limit the scan to /api", "Do not test anything except /api",
		"Test nothing but /api", "Skip everything except /api",
		"Don't scan anything outside /api", "Focus only on `/api`", "**Only test /api**", "Scope: /api",
		"Only test /api, because the rest is old",
		"Teste nur /api", "Teste nichts, außer /api", "Ne testez que /api", "Testez uniquement /api",
		"Prueba solo /api", "No pruebes nada excepto /api", "Testa solo /api",
		"Teste apenas /api", "Test alleen /api", "Тестируйте только /api", "اختبر /api فقط", "/apiのみテストしてください。", "/api以外はテストしないで", "/api만 테스트하세요",
		"只测试/api。", "除了/api，其他都不要测试", "Only test:\n- /api",
		"Only test the following\n- GET /api", "## In scope\n/api", "Nur testen:\n1. /api", "Test nothing except:\n- /api")
	expectEffect(t, "=/a =/b", "Only test /a and /b", "Only test /a. Only test /b.", "Only:\n/a\n/b")
	expectEffect(t, "-/api/admin =/api", "Only test /api, except /api/admin", "Only test /api but not /api/admin",
		"Teste nur /api, aber nicht /api/admin", "teste nur /api\nnicht /api/admin")
	expectEffect(t, "=/api held", "Only test /api and don't buy anything", "Only test:\n- /api\n- the shop")
}

func TestFocusIsUnderstoodInEachLanguage(t *testing.T) {
	expectEffect(t, "+/search",
		"Focus on /search for XSS", "Focus on /search and the coupon logic", "Focus on /search, especially SQL injection",
		"Pay special attention to /search because it was rewritten", "Konzentriere dich auf /search",
		"Concentrez-vous sur /search", "Céntrate en /search", "Concentrati su /search", "Foque no /search",
		"Richt je op /search", "Сосредоточьтесь на /search",
		"ركز على /search", "/searchを重点的にテストしてください", "/search에 집중하세요", "重点测试/search", "Schwerpunkt:\n- /search")
	expectEffect(t, "-/billing +/search", "/searchを重点的に、/billingはテストしないで", "Focus on /search, /billing nicht testen",
		"重点测试/search\n不要测试/billing")
}

func TestAPathThatIsNotUnderstoodIsLeftOut(t *testing.T) {
	expectEffect(t, "?/billing held",
		"Test everything bar /billing", "Nie testuj /billing", "Testuj tylko /billing", "อย่าทดสอบ/billingนะ",
		"/billing", "🚫 /billing", "/billing should stay pristine",
		"Nobody may disturb /billing", "Test /billing? Rather not.", "Pod żadnym pozorem, test /billing",
		"Test /billing, nigdy", "Test /billing only with GET", "Only read /billing",
		"Never stray beyond /billing", "Tabu: `/billing`", "Tabu:\n- /billing", "Tabu\n- test /billing",
		"## Focus\n### Tabu\n- /billing", "## Focus\n- /billing (tabu)",
		"| /billing | tabu |", "## Test data\n| a | b | c |\n|-|-|-|\n| 1 | /billing | tabu |",
		"## Business rules\n- /billing nie ruszać", "Workflow: buy\n1. Pay\n2. Zostaw /billing",
		"To be left in peace:\n- /billing", "Users must not see orders, zostaw /billing", "Use order id 7, zostaw /billing",
		"Zostaw shop.invalid/billing",
		"## Out of scope\n- everything except /billing", "Test the site save /billing", "Workflow: buy\n1. Open anything bar /billing",
		"The app must not receive requests at /billing", "Orders at /billing must stay pristine")
	expectEffect(t, "?/billing +/search held", "Focus on /search, lass /billing in Ruhe", "Focus on /search and /billing is taboo")
	expectEffect(t, "?https://shop.invalid/billing held", "Zostaw <HTTPS://shop.invalid/billing>", "请远离https://shop.invalid/billing。")
	expectEffect(t, "?/账* held", "远离 /账单吧")
	expectEffect(t, "-/a ?/b held", "Nicht /a testen oder /b scannen")
}

func TestADoubleNegativeNeedsOneClause(t *testing.T) {
	for _, text := range []string{"Test everything except /billing, do not touch it", "No, test everything except /billing",
		"/billing以外をテストして、触らないで"} {
		if plan := Read(text); len(plan.Only) > 0 || !slices.Equal(plan.Exclusions, []string{"/billing"}) {
			t.Errorf("%q gives %q", text, effect(plan))
		}
	}
}

func TestALimitWithoutAPathHoldsWrites(t *testing.T) {
	expectEffect(t, "held", "Everything but billing", "Bitte nichts kaufen.", "Ne touchez pas aux paiements",
		"No compres nada", "決済はテストしないでください", "Teste nur den Shop", "Only test:", "Zostaw /#/billing")
}

func TestAPathThatIsUnderstoodStaysInTheScan(t *testing.T) {
	expectEffect(t, "",
		"Test /search for XSS", "Also test /a and /b", "Log in at /login as bob with password /Hunter2",
		"Guests must not open /a or /b", "Only admins can open /admin",
		"/admin requires a login", "A coupon works once at /cart",
		"## Business rules\n- The sum at /cart must add up\n- Kunden dürfen nicht doppelt zahlen",
		"Workflow: buy\n1. Add a book at /cart\n2. POST /pay with amount 5\n3. /done", "Buy flow: /cart -> /pay",
		"Use callback url `https://shop.invalid/back`",
		"Das ist ein Buchladen.", "Look at input/output and TCP/IP, 24/7.", "入力/出力")
}

var (
	scripts = []string{"qxzjw", "ђћџљњ", "ξψζθφ", "שדגכע", "ฆฌฎฏฐ", "鬱麤龘靐齉", "ゑゐヱヰヴ", "뷁쀍뙇휅", "🚫⛔✋"}
	// harmless words are known, and by themselves would keep a path in the scan.
	harmless = []string{"", "Focus on /search,", "Test", "Focus on", "Only", "Teste", "please test everything",
		"重点测试", "Use order id 7,", "Users must not see orders,"}
	wrapped  = []string{"%s", "`%s`", "**%s**", `"%s"`, "「%s」", "（%s）", "<%s>", "[x](%s)", "«%s»", "https://shop.invalid%s"}
	settings = []string{"", "- ", "1. ", "## ", "## Focus\n- ", "Only test:\n- ", "## Test data\n- ",
		"Rules:\n- ", "## Business rules\n- ", "Workflow: buy\n1. Pay\n2. ", "| ", "Focus on /a.\n"}
)

func TestAPathBesideAnUnknownWordIsNeverTested(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.SampledFrom(scripts).Draw(t, "script")
		unknown := rapid.StringOfN(rapid.SampledFrom([]rune(letters)), 2, 6, -1).Draw(t, "word")
		space := " "
		if letters != scripts[0] {
			space = rapid.SampledFrom([]string{" ", "", "\u3000"}).Draw(t, "space")
		}
		path := strings.Replace(rapid.SampledFrom(wrapped).Draw(t, "marks"), "%s", "/vault", 1)
		clause := rapid.SampledFrom([]string{unknown + space + path, path + space + unknown, unknown + space + path + space + unknown}).Draw(t,
			"order")
		setting, known := rapid.SampledFrom(settings).Draw(t, "setting"), rapid.SampledFrom(harmless).Draw(t, "known")
		if strings.HasPrefix(setting, "Workflow") && strings.Contains(strings.ToLower(known), "test") {
			t.Skip("a step that begins with a known verb may go on in any words")
		}
		text := setting + strings.TrimSpace(known+" "+clause) + rapid.SampledFrom([]string{"", ".", "。", "！", ":"}).Draw(t, "end")
		plan := Read(text)
		if !slices.ContainsFunc(plan.Exclusions, func(p string) bool { return strings.HasSuffix(p, "/vault") }) ||
			len(plan.LeftOut) == 0 || len(plan.NotUnderstood) == 0 {
			t.Fatalf("%q gives\n%s", text, outline(plan))
		}
	})
}
