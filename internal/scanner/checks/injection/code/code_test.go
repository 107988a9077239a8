package code_test

import (
	"html"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/code"
)

// working gives a page that multiplies the two numbers in a value that matches, and repeats any other.
func working(pattern string) http.HandlerFunc {
	product := regexp.MustCompile(pattern)
	return func(w http.ResponseWriter, r *http.Request) {
		result := html.EscapeString(r.FormValue("sum"))
		if m := product.FindStringSubmatch(r.FormValue("sum")); m != nil {
			left, _ := strconv.Atoi(m[1])
			right, _ := strconv.Atoi(m[2])
			result = strconv.Itoa(left * right)
		}
		checktest.HTML(w, "<p>That makes "+result)
	}
}

func TestCodeIsReportedAndACalculatorIsNot(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: code.Injection(), Path: "/total?sum=6*7",
		Flawed: working(`^\[?(\d+)\*(\d+)(?:\]\[1-1\]-0\*\d+)?$`), Sound: working(`^(\d+)\*(\d+)$`),
	})
}
