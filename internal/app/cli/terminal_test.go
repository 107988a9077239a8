package cli

import (
	"errors"
	"strings"
	"testing"
)

func TestATargetsTextCannotSteerTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2Jb\u009bc\rd\u202ee\x07"
	var written strings.Builder
	out := printer{w: &written}
	out.line("%s %s %s", hostile, bold(hostile), errors.New(hostile))
	out.prose("", hostile)
	out.block("", hostile)
	out.table([][]string{{hostile}})
	if got := written.String(); strings.ContainsAny(got, "\x1b\u009b\r\u202e\x07") || strings.Count(got, "[2Jb") != 6 {
		t.Errorf("wrote %q", got)
	}
}
