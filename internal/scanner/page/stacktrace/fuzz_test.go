package stacktrace

import (
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
)

func FuzzAFrameIsOneShortLine(f *testing.F) {
	seeds := []string{
		`File "/app/a.py", line 7`, "at com.shop.Cart.add(Cart.java:12)", "at f (/app/a.js:3:9)", `at A.B() in C:\a.cs:line 4`,
		"in <b>/www/a.php</b> on line <b>5</b>", "app/a.rb:6:in `f'", "\t/src/a.go:8 +0x1d",
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		if file, line := Innermost(text); strings.Contains(file, "\n") || line < 0 || (file == "" && line != 0) ||
			isLibrary(file) && strings.Contains(file, "/") {
			t.Errorf("%q:%d", file, line)
		}
	})
}
