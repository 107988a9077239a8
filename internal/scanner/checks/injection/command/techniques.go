package command

import (
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/lexicon"
)

const sleep = "sleep "

// technique puts commands after a value. Each needs one separator only, since
// an application may remove or refuse the others.
//
// A comma comes before a separator that ends the application's own command. That
// command then meets a name that does not exist, so it ends at once and cannot act
// on a shortened path. To SQL the comma is a syntax error, so the probe cannot
// end a statement before its WHERE either.
type technique struct {
	name                string
	lead, between, tail string
	windows             bool
	// lastIsAwaited is set when the shell waits only for the last command.
	lastIsAwaited bool
}

// techniques are in the order in which modes and hints add them.
var techniques = []technique{
	{name: "pipe", lead: ",|", between: "|"},
	{name: "semicolon", lead: ",;", between: ";", tail: " #"},
	{name: "substitution", lead: "$(", between: ")$(", tail: ")"},
	{name: "single-quoted", lead: "',|", between: "|", tail: " #"},
	{name: "ampersand", lead: ",&", between: "&", tail: " #", lastIsAwaited: true},
	{name: "line", lead: ",\n", between: "\n", tail: " #"},
	{name: "backticks", lead: "`", between: "``", tail: "`"},
	{name: "double-quoted", lead: `",|`, between: "|", tail: " #"},
	{name: "pipe-before-arguments", lead: ",|", between: "|", tail: " #"},
	{name: "windows", lead: ",&", tail: "&rem ", windows: true},
	{name: "windows-pipe", lead: ",|", windows: true},
}

const quickTechniques, standardTechniques = 3, 6

var commandName = lexicon.MustPattern("checks", "command_parameter")

func techniquesFor(s *check.Screening, mode spec.Mode) []technique {
	switch {
	case s.Capped:
		// The first works outside quotes and in double ones, and the second in single ones.
		return slices.DeleteFunc(slices.Clone(techniques), func(t technique) bool { return t.name != "substitution" && t.name != "single-quoted" })
	case mode == spec.Quick:
		return techniques[:quickTechniques]
	case mode == spec.Deep || commandName.MatchString(s.Claim.Input.Name):
		return techniques
	default:
		return techniques[:standardTechniques]
	}
}

func techniqueNamed(name string) (technique, bool) {
	return check.Find(techniques, func(t technique) bool { return t.name == name })
}

func (t technique) sum() string {
	if t.windows {
		return "set /a LEFT+RIGHT"
	}
	return "expr LEFT + RIGHT"
}

// running takes any delay first, since only the last command of a pipe is heard.
func (t technique) running(commands ...string) string {
	if t.lastIsAwaited {
		commands = slices.Clone(commands)
		slices.Reverse(commands)
	}
	return t.lead + strings.Join(commands, t.between) + t.tail
}
