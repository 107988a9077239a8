package redact

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
)

const random = "q7XbL2mZt9RkV4cWp8HdN3sF"

// wantHidden takes texts in which « and » enclose what must go.
func wantHidden(t *testing.T, hide func(string) string, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		want := marked
		for strings.Contains(want, "«") {
			before, rest, _ := strings.Cut(want, "«")
			_, after, _ := strings.Cut(rest, "»")
			want = before + outcome.Redacted + after
		}
		if got := hide(strings.NewReplacer("«", "", "»", "").Replace(marked)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		} else if again := hide(got); again != got {
			t.Errorf("a second pass made %q of %q", again, got)
		}
	}
}

func TestSuppliedSecretsAreRemovedByName(t *testing.T) {
	wantHidden(t, New().Text,
		"/r?id=7&api_key=«bluehorse»&q=a", "/r?sig=«tulip4417»", "user%5Bpassword%5D=«swordfish»&a=b", "/go?to=%2Fr%3Ftoken%3D«a1b2c3»%26x",
		`{"client_secret": "«blue horse»", "id": 3}`, `{"body":"{\"password\":\"«hunter2»\"}"}`, `{"pin": «4417»}`,
		`{"name": "api_key", "value": "«bluehorse»"}`, `const apiKey = '«bluehorse»';`, `'secret' => '«bluehorse»'`,
		"DB_PASSWORD=«hunter2»\nPORT=1",
		`{"name": "token", "in": "query", "schema": {"type": "string"}, "example": "«bluehorse»"}, {"example": "poems"}`,
		`"secret": {"type": "string", "default": "«bluehorse»"}`, "- name: api_key\n  in: query\n  example: «tulip4417»",
		`<input type=hidden name=access_token value=«bluehorse»>`, `<input value="«bluehorse»" name="secret">`,
		`<input name="x" type="password" value="«bluehorse»">`, `<meta name="api-key" content="«bluehorse»">`, `<p data-token="«bluehorse»">`,
		"<wsse:Password>«blue horse»</wsse:Password>", `<textarea name="secret">«bluehorse»</textarea>`, "contraseña=«caballo»",
		"name=\"passwd\"\r\n\r\n«blue horse»\r\n--", "Authorization: Bearer «tulip4417»", "postgres://app:«hunter2»@db/main",
		"<th>API key</th><td><b>«tulip4417»</b></td>", "Your token is «tulip4417».", "/reset/«0b9f6c1e-4d2a-4f7b-9c3d-2e1f0a9b8c7d»/new",
		"/cart;jsessionid=«1A530637289A03B0»?a=b",
	)
}

func TestSuppliedSecretsAreRemovedByShapeAndRandomness(t *testing.T) {
	wantHidden(t, New().Text,
		"/hooks/«sk_live_"+"aaaaaaaaaaaaaaaa»/run?id=«ghp_"+"bbbbbbbbbbbbbbbb»", "see «"+random+"».",
		"/files/«"+random+"»/report.pdf?x=«"+random+"»",
		"/d/invoice-«"+random+"».pdf", "h=«5f4dcc3b5aa765d61d8327deb882cf99»", "x «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8Lm3TbQe» y",
		"s=«"+url.QueryEscape("Zk3+q9/Xw7Lm2Tb8Rv5Nc1Hy4Q==")+"»&t=1", "%22«"+random+"»%22", `\u0022«`+random+`»\u0022`,
		"state=«"+base64.StdEncoding.EncodeToString([]byte(`{"api_key":"bluehorse","page":1}`))+"»",
		"-----BEGIN PRIVATE KEY-----\n«MIIEvQ\nIBADAN»\n-----END PRIVATE KEY-----",
	)
}

func TestProbesStayReadableBesideASecret(t *testing.T) {
	wantHidden(t, New().Text,
		"token=«tulip4417»%27+AND+%271%27%3D%271", "token=«tulip4417»+AND+1%3D1", "x=«"+random+"»+UNION+SELECT+NULL",
		"x=«"+random+"»assay0a1b2c3d4e5f60",
		`{"token":"«tulip4417»' OR 'a'='a"}`, "token=assay0a1b2c3d4e5f60", "key=..%2F..%2Fetc%2Fpasswd", "secret=%2Fetc%2Fpasswd",
		"token=https%3A%2F%2Fassay0a1b2c.invalid%2F", "password=%7B%7B7*7%7D%7D", "csrf_token=ASSAY_FORM_TOKEN_1",
	)
}

func TestOrdinaryTextStays(t *testing.T) {
	wantHidden(t, New().Text,
		"/orders/0b9f6c1e-4d2a-4f7b-9c3d-2e1f0a9b8c7d/items/65a1f0c2e4b0a1b2c3d4e5f6", "/c/cus_9s6XKzkNRiz8i3", "/e/01ARZ3NDEKTSV4RRFFQ69G5FAV",
		"?order_id=5f4dcc3b5aa765d61d8327deb882cf99&n=12345678901234567890123", "/blog/2024/01/ten-tips-for-http2-and-ipv6",
		"/auth/oauth2callback",
		"https://app-x7f3k9q2mz8w4r1t5b.example.test/static/main.8f3kd92jd1aa77c3b0e1.js", "?key=price&session=morning&auth=1",
		"org.h2.jdbc.JdbcSQLSyntaxErrorException at com.mysql.jdbc.exceptions.jdbc4.MySQLSyntaxErrorException", "XMLHttpRequestEventTarget",
		"TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA ECDHE-RSA-AES128-GCM-SHA256", `unrecognized token: "'"`, "Unexpected token: identifier",
		`{"token_type":"bearer","password_hint":"first pet","credentials":"same-origin"}`, "Forgot your password? Ask us.",
		`<a href="/r?token=">Next page</a>`, `<label for="password">Password</label>`, "--AssayFormBoundary7MA4YWxkTrZu0gW--",
		"d="+base64.StdEncoding.EncodeToString([]byte(`{"id":"7' OR 1=1"}`)), "/donaudampfschifffahrtsgesellschaft",
		"2024-01-15T12:00:00.000000Z",
	)
}

func TestNearlyEveryRandomValueIsRecognised(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	for name, encode := range map[string]func([]byte) string{
		"hex": hex.EncodeToString, "base64": base64.StdEncoding.EncodeToString, "base64 URL": base64.RawURLEncoding.EncodeToString,
		"base32": base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString,
	} {
		const tries = 2000
		missed := 0
		for range tries {
			data := make([]byte, 16)
			_, _ = source.Read(data)
			if !strings.Contains(New().Text("x "+encode(data)+" y"), outcome.Redacted) {
				missed++
			}
		}
		if t.Logf("%s: %d of %d missed", name, missed, tries); missed > tries/200 {
			t.Errorf("%s: too many", name)
		}
	}
}

func TestANamedSecretIsRemovedEverywhereOnceSeen(t *testing.T) {
	r := New()
	r.Observe("http://site/", nil, []byte(`<input name="api_key" value="bluehorse42"><a href="?password=orders">`))
	r.KeepField("secret", "blue & (horse)")
	later := New()
	later.Restore(r.Save())
	wantHidden(t, later.Text, "x=«bluehorse42» «"+hex.EncodeToString([]byte("bluehorse42"))+"» «blue+%26+%28horse%29» /orders")
	if got := later.Name("/feeds/bluehorse42/orders"); got != "/feeds/{id}/orders" {
		t.Error(got)
	}
}

func TestTheNameOfTheScansOwnFileStays(t *testing.T) {
	const name = "5f4dcc3b5aa765d61d8327deb882cf99.txt"
	r := New()
	r.Spare("http://site/" + random + "/" + name + "?sig=" + random)
	later := New()
	later.Restore(r.Save())
	wantHidden(t, later.Text, "/«"+random+"»/"+name)
}

func TestAnOriginFindsItsValueOrTheOneInItsPlace(t *testing.T) {
	page := func(links ...string) []Sighting {
		return SightingsIn(nil, []byte(`<a href="`+strings.Join(links, `">x</a><a href="`)+`">`))
	}
	const other, third = "Zk3Xq9Xw7Lm2Tb8Rv5Nc1Hy4", "P0wq8Jx2Vn6Kd4Gz9Bt7Yc3M"
	origin := page("/d/" + random)[0].Origin
	for _, c := range []struct {
		now   []Sighting
		value string
		match Match
	}{
		{page("/d/"+other, "/moved/"+random), random, Unchanged}, {page("/d/"+other, "/e/"+third), other, InItsPlace},
		{page("/", "/d/"+other, "/d/"+third), other, OneOfSeveral}, {page("/e/" + third), "", NoMatch},
	} {
		if value, match := origin.Pick(c.now); value != c.value || match != c.match {
			t.Errorf("picked %q (%d) from %v", value, match, c.now)
		}
	}
}

func TestAnEverydayPasswordGoesOnlyWhereItStandsAsOne(t *testing.T) {
	r := New()
	r.AddPassword("admin", "admin")
	r.NoteLogin("u=admin&geheim=admin")
	for _, hide := range []func(string) string{r.Text, r.Secrets} {
		wantHidden(t, hide,
			"u=admin&geheim=«admin»", "/admin?pw=«admin»&role=admin", `{"user":"admin","geheim":"«admin»"}`, `<input name="geheim" value="«admin»">`,
			`<input type="password" value="«admin»">`, "name=\"geheim\"\r\n\r\n«admin»\r\n", "Basic «YWRtaW46YWRtaW4»", "http://«admin:admin»@host/",
			"Your password is «admin».", "<td>Password</td><td>«admin»</td>", "password=«admin»%27", "Ask the admin to reset your password.",
			"/password/admin",
		)
	}
}

func TestOneTimeCodesAndLongNumbersAreRemovedByName(t *testing.T) {
	const id = "0b9f6c1e-4d2a-4f7b-9c3d-2e1f0a9b8c7d"
	wantHidden(t, New().Text,
		"/cb?code=«"+id+"»&q=a", "?invite=«"+id+"»", `{"activation_code":"«`+id+`»"}`, "?auth=«9021837465120394»",
		"?code=SUMMER2024&ticket=PROJ-1234&product_code="+id, "?session_start=1700000000000",
	)
}

func TestASecretStaysHiddenWhenAProbeRewritesItsName(t *testing.T) {
	r := New()
	r.Observe("http://site/", nil, []byte(`<a href="/r?user[token]=tulips&user[tab]=roses">`))
	wantHidden(t, r.Text, "/r?user%5Bassay0a1b2c3d%5D=«tulips»&user%5Btab%5D=roses", "/r?user[token][$ne]=«tulips»", "/tulips?q=tulips")
}

func TestFieldsThatOverlapAreNotReadAgainAndAgain(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("token=-", 2000), strings.Repeat("token:-", 2000), "<token " + strings.Repeat("a>", 1000) + "</token>",
	} {
		read := 0
		for f := range fieldsIn(text) {
			read += f.end - f.start
		}
		if read > 10*len(text) {
			t.Errorf("%.20s: the values of %d bytes have %d", text, len(text), read)
		}
	}
}

func TestAValueThatIsEncodedOverAndOverIsRemovedUnread(t *testing.T) {
	value := "an ordinary text"
	for range 8 {
		value = base64.RawURLEncoding.EncodeToString([]byte("see " + value + " ok"))
	}
	wantHidden(t, New().Text, "x «"+value+"» y")
}
