package upload

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
)

// Execution finds forms whose files the server runs as scripts.
func Execution() check.Check {
	return flaw{id: "upload-execution", techniques: files.Scripts.names(), try: tryScript}.check()
}

func tryScript(ctx context.Context, f *form, technique string) (check.Attempt, error) {
	marks, a, b := freshMarks(f.env), 1000+rand.IntN(9000), 1000+rand.IntN(9000)
	u, err := f.send(ctx, marks, files.Scripts.file(technique, f.format, marks, fmt.Sprintf("%d*%d", a, b)))
	if err != nil {
		return check.Attempt{}, err
	}
	if !u.isServed() || !strings.Contains(string(u.served.Reply.Body), marks.word+strconv.Itoa(a*b)) {
		return f.attempt(u), nil
	}
	return f.shown(u, fmt.Sprintf("The file %s was a script that multiplies %d by %d, and its address answered with %d.",
		u.name, a, b, a*b)), nil
}
