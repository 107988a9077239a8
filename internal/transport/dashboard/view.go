package dashboard

import (
	"bytes"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"assay/internal/domain/account/user"
	"assay/internal/transport/api"
)

// view is the dot of every page's template.
type view struct {
	call  *call
	Title string
	// Data is the page's own.
	Data any
}

// Session is nil for a stranger.
func (v view) Session() *user.Session { return v.call.session }

// Token is the hidden field that every posted form must hold.
func (v view) Token() template.HTML {
	return template.HTML(`<input type="hidden" name="` + tokenField + `" value="` + v.call.formToken() + `">`)
}

const shownField = "shown"

// Shown is the hidden field of a form whose record can change while it is open. The service refuses it for any other version.
func (view) Shown(version string) template.HTML {
	return template.HTML(`<input type="hidden" name="` + shownField + `" value="` + template.HTMLEscapeString(version) + `">`)
}

// Now is the service's time.
func (v view) Now() time.Time { return v.call.Now() }

// Base is the address at which the browser reaches this service.
func (v view) Base() string { return v.call.base() }

// APIBase is the value for ASSAY_URL.
func (v view) APIBase() string { return v.call.base() + api.Prefix }

// Nonce is for a form whose handler uses nonceCaller.
func (v view) Nonce() string { return v.call.id }

// Query gives a parameter of the page's address.
func (v view) Query(name string) string { return v.call.query(name) }

// Here is the address from which the page can be got again. That of a refused form is not its own, but fallback.
func (v view) Here(fallback string) string {
	if v.call.request.Method != http.MethodGet {
		return fallback
	}
	return v.call.request.URL.RequestURI()
}

// Link is an entry of a menu.
type Link struct {
	Address, Text string
	Current       bool
}

// Menu takes addresses and texts in turn, and marks the entry that the page is, or lies deepest below.
func (v view) Menu(pairs ...string) []Link {
	var links []Link
	here, current := v.call.request.URL.Path+"/", -1
	for i := 0; i+1 < len(pairs); i += 2 {
		address, _, _ := strings.Cut(pairs[i], "?")
		if strings.HasPrefix(here, address+"/") && (current < 0 || len(address) > len(links[current].Address)) {
			current = len(links)
		}
		links = append(links, Link{Address: pairs[i], Text: pairs[i+1]})
	}
	if current >= 0 {
		links[current].Current = true
	}
	return links
}

// Pager is the way through a list.
type Pager struct {
	From, To, Total int
	Previous, Next  string
}

// Pager is for a list of total items that was read with the call's window.
func (v view) Pager(total int) Pager {
	window := v.call.window()
	p := Pager{From: min((window.Page-1)*window.Limit+1, total), To: min(window.Page*window.Limit, total), Total: total}
	at := func(page int) string {
		query := v.call.request.URL.Query()
		query.Del("done")
		query.Set("page", strconv.Itoa(page))
		return (&url.URL{RawQuery: query.Encode()}).String()
	}
	// A refused form is shown at its action's address, where there is no list to page.
	if v.call.request.Method == http.MethodGet && window.Page > 1 {
		p.Previous = at(min(window.Page-1, (total-1)/window.Limit+1))
	}
	if v.call.request.Method == http.MethodGet && p.To < total {
		p.Next = at(window.Page + 1)
	}
	return p
}

// confirmation gives the wording that a page's set defines for an action, or "".
func confirmation(set *template.Template, v view) (template.HTML, error) {
	wording := set.Lookup("done." + v.call.query("done"))
	if wording == nil || v.call.refusal != nil {
		return "", nil
	}
	var out bytes.Buffer
	err := wording.Execute(&out, v)
	return template.HTML(out.String()), err
}
