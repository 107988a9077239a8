package produce_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
	"assay/internal/domain/report/produce"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/checks"
)

var samples = flag.String("samples", "", "a folder in which to leave the reports, to look at")

// scanned gives the facts of a second scan of the practice site, with one finding accepted and one dismissed in between.
func scanned(t testing.TB) compose.Facts {
	local := harness.StartLocal(t, nil)
	user, site := local.NewUser(), harness.Site(t, bookshop.Options{})
	first := user.Findings(user.Scan(harness.FastScan(site)))
	user.Triage(first[len(first)-1].ID, finding.Accepted, "Until the relaunch.")
	user.Triage(first[len(first)-2].ID, finding.FalsePositive, "The proxy adds it.")
	order := report.Order{ID: "report_0123456789abcdefghjkmnpqrs", AccountID: user.AccountID,
		ScanID: user.Scan(harness.FastScan(site)), Template: report.Compliance}
	return porttest.Must(produce.Producer{Findings: local.Operator.Findings, Controls: checks.All().Controls}.Gather(t.Context(), order))
}

// ordered gives the facts with a template's default options.
func ordered(facts compose.Facts, template report.Template, format report.Format) compose.Facts {
	order := &facts.Order
	order.Template, order.Format, order.Compliance = template, format, nil
	order.Options = report.Options{IncludeRemediation: true, ExecutiveSummary: true, IncludePOC: template == report.Technical ||
		template == report.Developer}
	if template == report.Compliance {
		order.Compliance = report.Frameworks
	}
	return facts
}

// render gives a report's text, after checking that its file is well formed. The text of a PDF is left to its own package's tests.
func render(t *testing.T, name string, facts compose.Facts) string {
	t.Helper()
	content := porttest.Must(produce.Render(facts))
	if *samples != "" {
		porttest.OK(t,
			os.WriteFile(filepath.Join(*samples, fmt.Sprintf("%s-%s.%s", name, facts.Order.Template, facts.Order.Format)), content, 0o600))
	}
	switch facts.Order.Format {
	case report.HTML:
		return pageText(t, content)
	case report.DOCX:
		return wordText(t, content)
	case report.JSON:
		return jsonText(t, content)
	}
	if !bytes.HasPrefix(content, []byte("%PDF-")) || !bytes.Contains(content[len(content)-8:], []byte("%%EOF")) ||
		bytes.Count(content, []byte("/Type /Page\n")) < 3 {
		t.Errorf("the %s PDF is not a whole one of several pages", facts.Order.Template)
	}
	return ""
}

func pageText(t *testing.T, content []byte) string {
	t.Helper()
	var text strings.Builder
	var ids, anchors []string
	for node := range porttest.Must(html.Parse(bytes.NewReader(content))).Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" {
			text.WriteString(node.Data)
		}
		if node.Type == html.ElementNode && slices.Contains([]string{"script", "iframe", "link", "object", "form"}, node.Data) {
			t.Errorf("the page has a %s", node.Data)
		}
		for _, a := range node.Attr {
			switch {
			case a.Key == "id":
				ids = append(ids, a.Val)
			case a.Key == "href" && strings.HasPrefix(a.Val, "#"):
				anchors = append(anchors, a.Val[1:])
			case strings.HasPrefix(a.Key, "on"), strings.Contains(a.Val, "ZgotmplZ"),
				a.Key == "href" && !strings.HasPrefix(a.Val, "https://"), a.Key == "src" && !strings.HasPrefix(a.Val, "data:image/png;"):
				t.Errorf("the page has %s=%.60q", a.Key, a.Val)
			}
		}
	}
	for _, anchor := range anchors {
		if !slices.Contains(ids, anchor) {
			t.Errorf("the link to #%s leads nowhere", anchor)
		}
	}
	return text.String()
}

func wordText(t *testing.T, content []byte) string {
	t.Helper()
	var text strings.Builder
	parts := map[string]string{}
	for _, file := range porttest.Must(zip.NewReader(bytes.NewReader(content), int64(len(content)))).File {
		parts[file.Name] = string(porttest.Must(io.ReadAll(porttest.Must(file.Open()))))
		for decoder := xml.NewDecoder(strings.NewReader(parts[file.Name])); !strings.HasSuffix(file.Name, ".png"); {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", file.Name, err)
			}
			if data, isText := token.(xml.CharData); isText {
				text.Write(data)
			}
			element, _ := token.(xml.StartElement)
			if strings.HasSuffix(element.Name.Local, "Style") && element.Name.Space != "" {
				parts["used"] += element.Attr[0].Value + " "
			}
		}
	}
	for _, style := range slices.Compact(slices.Sorted(strings.FieldsSeq(parts["used"]))) {
		if !strings.Contains(parts["word/styles.xml"], `w:styleId="`+style+`"`) {
			t.Errorf("the style %s is not defined", style)
		}
	}
	if !strings.Contains(parts["used"], "Heading1") || !strings.Contains(parts["word/document.xml"], "<w:tblHeader/>") ||
		!strings.Contains(parts["word/footer.xml"], "NUMPAGES") {
		t.Error("the document lacks heading styles, repeated table headers or page numbers")
	}
	return text.String()
}

func jsonText(t *testing.T, content []byte) string {
	t.Helper()
	var text strings.Builder
	for decoder := json.NewDecoder(bytes.NewReader(content)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		}
		porttest.OK(t, err)
		fmt.Fprintln(&text, token)
	}
}

func wantAll(t *testing.T, facts compose.Facts, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if facts.Order.Format != report.PDF && !strings.Contains(text, want) {
			t.Errorf("the %s report as %s lacks %.80q", facts.Order.Template, facts.Order.Format, want)
		}
	}
}
