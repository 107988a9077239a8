package largesite

import (
	"fmt"
	"net/http"
	"strings"

	"assay/internal/devtools/practice/lab"
)

// Similar is a site of product pages that are named by words. All load one script, and have an inline script, a
// handler and ids that differ only in the product. One page has code of its own, which writes its address into the page.
type Similar struct {
	// Size is at least 2, and ScriptBytes about how long the shared script is.
	Size, ScriptBytes int
}

// Flawed gives the path of the page that has code of its own.
func (s Similar) Flawed() string { return "/products/" + wordFor(s.flawed()) }

func (s Similar) flawed() int { return s.Size * 3 / 4 }

// Handler serves the site.
func (s Similar) Handler() http.Handler {
	var script strings.Builder
	script.WriteString(`function show(name) { document.querySelector("output").textContent = name + location.hash }
document.addEventListener("click", (e) => e.target.dataset.stock && fetch(e.target.dataset.stock).then((r) => r.text()).then(show));`)
	for n := 0; script.Len() < s.ScriptBytes; n++ {
		fmt.Fprintf(&script, "\nfunction format%d(list) { return list.filter((item) => item.size > %d).map((item) => item.name).join() }", n, n)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /shop.js", lab.File("text/javascript", script.String()))
	mux.Handle("GET /stock", lab.File("text/plain", "In stock"))
	mux.Handle("GET /{$}", lab.Static(`<form action="/"><input type="search" name="q"></form>`+s.links(-1)))
	for n := range s.Size {
		mux.Handle("GET /products/"+wordFor(n), lab.Static(s.page(n)))
	}
	return mux
}

func (s Similar) page(n int) string {
	own := ""
	if n == s.flawed() {
		own = `document.querySelector("output").innerHTML = decodeURIComponent(location.hash.slice(1));`
	}
	return fmt.Sprintf(`<main class="product product-%[1]s"><h1>%[1]s</h1>%[2]s<output></output>
<button id="stock-%[1]s" data-stock="/stock?item=%[3]d">Show stock</button><span onclick="show('%[1]s')">Show name</span></main>%[4]s
<script src="/shop.js?v=%[3]d"></script><script>const product = {name: "%[1]s", tags: [%[5]s]}; show(product.name); %[6]s</script>`,
		wordFor(n), strings.Repeat("<p>Some words about this product.</p>", 10+n%30), n, s.links(n), strings.Repeat(`"new",`, n%7), own)
}

// links lead from the nth page to ten more.
func (s Similar) links(n int) string {
	var links strings.Builder
	for next := n*10 + 10; next < min(n*10+20, s.Size); next++ {
		fmt.Fprintf(&links, `<a href="/products/%[1]s">%[1]s</a>`, wordFor(next))
	}
	return links.String()
}

// wordFor spells a number in syllables.
func wordFor(n int) string {
	const consonants, vowels = "klmnprstvz", "aiou"
	var word []byte
	for ; n > 0 || len(word) < 6; n /= len(consonants) * len(vowels) {
		word = append(word, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
	}
	return string(word)
}
