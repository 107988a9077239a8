package scanner

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
)

const perilousPage = `<meta charset="utf-8"><form method="post" action="/x/comment"><input name="text"></form>
<form method="post" action="/x/contact"><input name="email"><textarea name="message"></textarea></form>
<form action="/x/p"><input type="password" name="password_new"><input type="password" name="password_conf"></form>
<a href="/x/7/delete">x</a> <a href="/x/a" data-confirm="Sure?">x</a> <a href="/x/b" onclick="return confirm('Sure?')">x</a>
<button onclick="fetch('/x/wdroz?id=3')">Wdróż</button> <button onclick="location = '/x/zaplac?id=3'">Zapłać</button>
<div id="root"></div><script>
function button(text, handler) { const b = document.createElement("button"); b.textContent = text; b.onclick = handler; root.append(b); }
const post = name => fetch("/x/" + name, {method: "POST"});
button("Delete", () => post("c"));
button("🗑", () => post("d"));
button("Go", () => { if (confirm("Everything?")) post("e"); });
for (const label of "Load,Deploy,Ship it,Jetzt kaufen,Pagar,Удалить,删除,حذف,Hyväksy,☂".split(",")) button(label, () => post("unknown"));
</script>`

func TestHarmfulControlsAreLeftAloneByTheCrawlAndTheBrowser(t *testing.T) {
	slow.Test(t)
	for name, env := range map[string]func(*testing.T) Env{"read": func(*testing.T) Env { return loopbackEnv() }, "browsed": browsingEnv} {
		for writes, want := range map[spec.Writes][]string{spec.WritesNone: nil, spec.WritesCareful: {"comment"}} {
			t.Run(name+" under "+string(writes), func(t *testing.T) {
				var mu sync.Mutex
				var touched []string
				cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
					mu.Lock()
					defer mu.Unlock()
					name := strings.TrimPrefix(r.URL.Path, "/x/")
					if slices.Contains(strings.Fields("p 7/delete a b wdroz zaplac"), name) ||
						(r.Method == http.MethodPost && slices.Contains(strings.Fields("comment contact c d e unknown"), name)) {
						touched = append(touched, name)
					}
					if r.URL.Path != "/" {
						w.WriteHeader(http.StatusNoContent)
						return
					}
					writePage(w, perilousPage)
				}))
				cfg.Writes = writes
				finish(t, openIn(t, env(t), cfg))
				mu.Lock()
				defer mu.Unlock()
				if slices.Sort(touched); !slices.Equal(slices.Compact(touched), want) {
					t.Errorf("touched %v, want %v", slices.Compact(touched), want)
				}
			})
		}
	}
}
