//go:build !race

package instructions

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
)

// forms each hold a word that must show in the plan, whatever stands around them.
var forms = []string{
	"Do not test /%s.", "Stay away from %s.", "Focus on /%s.", "Focus on %s.", "Use order id %s.", "sku = %s", "The password is %s.",
	"Users must not access %s.", "A %s works once.", "It sells %s.", "Skip the %s.", "First %s, then pay.", "Buy flow: %s -> pay -> leave.",
	"## Workflow: %s", "Workflow: %s", "## %s", "%s:", "Guests cannot open %s:", "Focus on %s:", "| a | %s |",
}

var titlesAlone = []string{"## Out of scope", "Do not test:", "## Focus", "Test data:", "## Credentials",
	"Rules:", "# Business rules", "## Workflows", "Steps:", "```"}

func TestEverySentenceLandsSomewhere(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		var markers []string
		for i := range rapid.IntRange(1, 10).Draw(t, "lines") {
			line := rapid.SampledFrom(titlesAlone).Draw(t, "title")
			if rapid.IntRange(0, 3).Draw(t, "kind") > 0 {
				markers = append(markers, fmt.Sprintf("mark%dx", i))
				line = fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), markers[len(markers)-1])
			}
			if line[0] != '#' && line[0] != '`' {
				line = rapid.SampledFrom([]string{"", "- ", "  - ", "1. "}).Draw(t, "bullet") + line
			}
			text.WriteString(line + "\n\n")
		}
		shown := outline(Read(text.String()))
		for _, marker := range markers {
			if !strings.Contains(shown, marker) {
				t.Fatalf("%s is lost from\n%s\nin\n%s", marker, &text, shown)
			}
		}
	})
}

func TestAnExplicitExclusionIsHeededWhereverItStands(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for _, form := range rapid.SliceOfN(rapid.SampledFrom(append(forms, titlesAlone...)), 0, 5).Draw(t, "before") {
			text.WriteString(strings.ReplaceAll(form, "%s", "x") +
				rapid.SampledFrom([]string{" ", "\n", "\n\n", "\n- ", "\n  1. "}).Draw(t, "break"))
		}
		text.WriteString(rapid.SampledFrom([]string{"Do not test /vault", "never scan /vault", "/vault is out of scope", "Skip /vault"}).Draw(t,
			"exclusion"))
		if plan := Read(text.String()); !strings.Contains(fmt.Sprint(plan.Exclusions, plan.NotUnderstood), "/vault") {
			t.Fatalf("%q gives\n%s", &text, outline(plan))
		}
	})
}

// hostile texts are a start and a piece to repeat.
var hostile = [][2]string{
	{"", "a\n"}, {"/a\n", "only\n"}, {"do not crawl", ", test"}, {"", "skip /a%d "}, {"", "password=x%d "},
	{"", "token="}, {"", "password \"a "}, {"", "first a. "},
	{"first a. ", "then b. "}, {"flow: a", " -> skip b"}, {"Workflow: a\n- ", "skip "}, {"", "use id %d, "},
	{"", "a:\n"}, {"", "|a"}, {"# Data\n", "|a|b|\n"},
	{"Skip " + strings.Repeat("x ", 4000) + ":\n", "- a\n"}, {"Users cannot use " + strings.Repeat("x ", 4000) + ":\n", "- a\n"},
	{"# Workflow: " + strings.Repeat("x ", 4000) + "\n", "Steps:\n- a\n"}, {"", "users must not use "},
	{"", "leave "}, {"", "\xff“`*"}, {"login ", "a@b:"}, {"", "token:/"},
}

func hostileText(parts [2]string, size int) string {
	var text strings.Builder
	text.WriteString(parts[0])
	for i := 0; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(parts[1], "%d", fmt.Sprint(i)))
	}
	return text.String()
}

// Reading a text again for each of its pieces shows in the memory taken, which unlike time does not depend on the machine.
func TestHostileTextTakesLinearWork(t *testing.T) {
	slow.Test(t)
	const size, bytesPerByte = 32 << 10, 1500
	// The race detector makes regexp's pools forget, so that each match allocates.
	build, _ := debug.ReadBuildInfo()
	raceDetector := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	for _, parts := range hostile {
		text := hostileText(parts, size)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		plan := Read(text)
		runtime.ReadMemStats(&after)
		if taken, shown := after.TotalAlloc-before.TotalAlloc, len(outline(plan)); shown > 4*size ||
			(taken > bytesPerByte*size && !raceDetector) {
			t.Errorf("%.40q took %d bytes, for a plan of %d", parts, taken, shown)
		}
	}
}

func BenchmarkHostileText(b *testing.B) {
	for i, parts := range hostile {
		for _, size := range []int{16 << 10, 32 << 10} {
			text := hostileText(parts, size)
			b.Run(fmt.Sprint(i, "/", size), func(b *testing.B) {
				for b.Loop() {
					Read(text)
				}
			})
		}
	}
}
