//go:build !race

package injection_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/gate"
)

// fullText binds the value as a query of SQLite's FTS5, which has AND, OR, NOT, phrases, brackets and wildcards.
func fullText(t *testing.T) interpreter {
	db := porttest.Must(sql.Open("sqlite", ":memory:"))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	porttest.Must(db.Exec(`CREATE VIRTUAL TABLE pages USING fts5(t); INSERT INTO pages VALUES ('` + strings.Join(articles, "'), ('") + `')`))
	return func(query string) (string, error) {
		var found sql.NullString
		err := db.QueryRow(`SELECT group_concat(t) FROM pages WHERE pages MATCH ?`, query).Scan(&found)
		return found.String, err
	}
}

var (
	articles    = []string{"ada has a room like 17 others", "grace and a text between 0 and 2", "ada or alan, as null as 1 case"}
	searchTerms = regexp.MustCompile(`"[^"]*"|-?[\w*]+`)
)

// forgivingSearch has phrases, AND, OR, a minus for NOT and wildcards, and passes over any other sign.
func forgivingSearch(query string) (string, error) {
	var found []string
	for _, article := range articles {
		matched, matches := false, true
		for _, term := range searchTerms.FindAllString(strings.ToLower(query), -1) {
			switch term, negated := strings.CutPrefix(term, "-"); term {
			case "and":
			case "or":
				matched, matches = matched || matches, true
			default:
				pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(strings.Trim(term, `"`), "")), `\*`, `\w*`)
				matches = matches && regexp.MustCompile(`\b`+pattern+`\b`).MatchString(article) != negated
			}
		}
		if matched || matches {
			found = append(found, article)
		}
	}
	return strings.Join(found, "; "), nil
}

var errNoArithmetic = errors.New("syntax error in the expression")

func calculator(source string) (string, error) {
	expression, err := parser.ParseExpr(source)
	if err != nil || strings.Trim(source, "0123456789.+-*/() ") != "" {
		return "", errNoArithmetic
	}
	result, err := calculate(expression)
	return strconv.FormatFloat(result, 'f', -1, 64), err
}

var noArithmetic = regexp.MustCompile(`[^\d.+*/() -]`)

func forgivingCalculator(source string) (string, error) {
	return calculator(noArithmetic.ReplaceAllString(source, ""))
}

func calculate(expression ast.Expr) (float64, error) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		return strconv.ParseFloat(e.Value, 64)
	case *ast.ParenExpr:
		return calculate(e.X)
	case *ast.UnaryExpr:
		return calculate(&ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, Op: e.Op, Y: e.X})
	case *ast.BinaryExpr:
		x, errX := calculate(e.X)
		y, errY := calculate(e.Y)
		if result, known := map[token.Token]float64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y, token.QUO: x / y}[e.Op]; known {
			return result, errors.Join(errX, errY)
		}
	}
	return 0, errNoArithmetic
}

func counter(text string) (string, error) {
	return fmt.Sprintf("%d words, %d characters, %d lines", len(strings.Fields(text)), len([]rune(text)), strings.Count(text, "\n")+1), nil
}

func wordCounter(text string) (string, error) {
	return fmt.Sprint(len(regexp.MustCompile(`\w+`).FindAllString(text, -1)), " words"), nil
}

var markdownRules = []struct {
	pattern *regexp.Regexp
	markup  string
}{
	{regexp.MustCompile("`([^`]+)`"), "<code>$1</code>"},
	{regexp.MustCompile(`\*\*([^*]+)\*\*`), "<strong>$1</strong>"},
	{regexp.MustCompile(`\*([^*]+)\*|\b_([^_]+)_\b`), "<em>$1$2</em>"},
	{regexp.MustCompile(`\[([^\]]*)\]\((https?://[\w./-]*)\)`), `<a href="$2">$1</a>`},
	{regexp.MustCompile(`(?m)^# (.*)`), "<h1>$1</h1>"},
	{regexp.MustCompile(`\\([[:punct:]])`), "$1"},
}

func markdown(text string) (string, error) {
	text = html.EscapeString(text)
	for _, rule := range markdownRules {
		text = rule.pattern.ReplaceAllString(text, rule.markup)
	}
	return text, nil
}

// findAll runs every check for injection on the first query parameter of path.
func findAll(target *checktest.Target, path string) (findings []outcome.Finding) {
	for _, c := range injectionChecks() {
		search := c.Input
		c.Input = func(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
			found, err := search(ctx, env, s)
			if refusal, held := errors.AsType[*gate.RefusedError](err); held {
				err = check.Skipped(refusal.Reason)
			}
			return found, err
		}
		findings = append(findings, target.Query(c, path)...)
	}
	return findings
}

func TestSoundLookAlikesAreNotReported(t *testing.T) {
	slow.Test(t)
	for _, c := range []struct {
		name   string
		run    interpreter
		values []string
		// errors names the ways of failures that apply.
		errors []string
	}{
		{"full-text search", fullText(t), []string{"ada", "17", "nobody"}, []string{"shown", "hidden", "status only"}},
		{"forgiving search", forgivingSearch, []string{"ada", "17", "nobody"}, []string{"hidden"}},
		{"calculator", calculator, []string{"17", "2*3"}, []string{"shown", "hidden", "status only"}},
		{"forgiving calculator", forgivingCalculator, []string{"17", "2*3"}, []string{"shown", "hidden", "status only"}},
		{"counter", counter, []string{"ada", "17"}, []string{"hidden"}},
		{"word counter", wordCounter, []string{"ada", "17"}, []string{"hidden"}},
		{"Markdown", markdown, []string{"ada", "17", "**ada**"}, []string{"hidden"}},
	} {
		for _, failure := range c.errors {
			t.Run(c.name+", "+failure, func(t *testing.T) {
				target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
					if output, err := c.run(r.FormValue("v")); err != nil {
						failures[failure](w, err)
					} else {
						checktest.HTML(w, "<p>"+output)
					}
				})
				for _, value := range c.values {
					for _, target.Env.Mode = range []spec.Mode{spec.Standard, spec.Deep} {
						for _, f := range findAll(target, "/find?v="+url.QueryEscape(value)) {
							t.Errorf("%s, %q: %s: %s\n%s", target.Env.Mode, value, f.Check, f.Description, f.Evidence.CurlCommand)
						}
					}
				}
			})
		}
	}
}
