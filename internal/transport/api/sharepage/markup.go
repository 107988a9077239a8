package sharepage

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"strings"

	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
)

// markup is a page's HTML. It stands in for html/template, whose reflection keeps
// the linker from dropping unused methods, and so doubles the size of every API function.
type markup struct{ bytes.Buffer }

// constant keeps variables out of a format, short of an explicit conversion.
type constant string

// The longer formats.
var (
	//go:embed head.html
	headMarkup constant
	//go:embed code.html
	codeFormMarkup constant
	//go:embed download.html
	downloadMarkup constant
)

// line escapes its values, whose places must be in text or in quoted attributes.
func (m *markup) line(format constant, values ...string) {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = html.EscapeString(value)
	}
	fmt.Fprintf(m, strings.TrimSpace(string(format))+"\n", escaped...)
}

// optional is line for one value, and writes nothing if that is empty.
func (m *markup) optional(format constant, value string) {
	if value != "" {
		m.line(format, value)
	}
}

func (m *markup) page(p Page, style string) {
	handover := p.visit.Handover
	m.line(headMarkup, p.title)
	fmt.Fprintf(m, "<style>%s</style>\n</head>\n<body>\n<main>\n", style)
	if handover != nil {
		m.optional(`<p class="company">%s</p>`, cmp.Or(handover.Report.Options.CompanyName, handover.Branding.CompanyName))
	}
	m.line(`<h1>%s</h1>`, p.title)
	m.optional(`<p>%s</p>`, p.text)
	m.optional(`<p class="alert" role="alert">%s</p>`, p.alert)
	m.optional(`<a class="button" href="%s">Go to the reports</a>`, p.reports)
	switch p.visit.Stage {
	case share.Locked:
		m.gateForm(p.visit)
	case share.AwaitingCode:
		m.line(codeFormMarkup, p.visit.Address)
	case share.Open:
		m.download(handover)
	}
	m.line(`</main>`)
	if handover != nil {
		m.line(`<footer>`)
		m.optional(`<p>%s</p>`, handover.Branding.FooterText)
		m.optional(`<p><a href="mailto:%[1]s">%[1]s</a></p>`, handover.Branding.ContactEmail)
		m.line(`</footer>`)
	}
	m.line("</body>\n</html>")
}

func (m *markup) gateForm(visit share.Visit) {
	action := "Open the report"
	m.line(`<form method="post">`)
	if visit.Gates.Password {
		m.line(`<label for="password">Password</label>
<input id="password" name="password" type="password" autocomplete="off" required autofocus>`)
	}
	if visit.Gates.Address {
		action = "Send me a code"
		m.line(`<label for="email">E-mail address</label>
<input id="email" name="email" type="email" value="%s" autocomplete="email" required>`, visit.Address)
	}
	m.line("<button>%s</button>\n</form>", action)
}

func (m *markup) download(handover *share.Handover) {
	shared := handover.Report
	m.line(downloadMarkup, shared.Summary.Target, shared.Summary.ScanDate, handover.ExpiresAt.Format("2006-01-02 15:04 MST"),
		handover.URL, strings.ToUpper(string(shared.Format)), report.Size(shared.FileSize))
}
