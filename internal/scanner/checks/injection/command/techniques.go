package command

import (
	_ "embed"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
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
	Name, Lead, Between, Tail string
	Windows                   bool
	// LastIsAwaited is set when the shell waits only for the last command.
	LastIsAwaited bool `yaml:"last_is_awaited"`
}

//go:embed payloads.yaml
var payloadFile []byte

var techniques = check.MustDecode[[]technique](payloadFile)

const quickTechniques, standardTechniques = 3, 6

var (
	commandName   = lexicon.MustPattern("checks", "command_parameter")
	windowsServer = lexicon.MustPattern("checks", "windows_server")
)

// techniquesFor gives a check.Skipped too if the mode leaves out all that would work in some place.
func techniquesFor(s *check.Screening, mode spec.Mode) ([]technique, error) {
	switch {
	case s.Capped:
		// The first works outside quotes and in double ones, and the second in single ones.
		return slices.DeleteFunc(slices.Clone(techniques), func(t technique) bool {
			return t.Name != "substitution" && t.Name != "single-quoted"
		}), nil
	case mode == spec.Quick:
		return techniques[:quickTechniques], oracle.InQuick
	case mode == spec.Deep || commandName.MatchString(s.Claim.Input.Name):
		return techniques, nil
	case windowsServer.MatchString(s.Baseline.Header.Get("Server")):
		return techniques[:standardTechniques], check.Skipped("The server runs on Windows, whose shell was not tried: use mode deep.")
	default:
		return techniques[:standardTechniques], nil
	}
}

func techniqueNamed(name string) (technique, bool) {
	return check.Find(techniques, func(t technique) bool { return t.Name == name })
}

func (t technique) sum() string {
	if t.Windows {
		return "set /a LEFT+RIGHT"
	}
	return "expr LEFT + RIGHT"
}

// running takes any delay first, since only the last command of a pipe is heard.
func (t technique) running(commands ...string) string {
	if t.LastIsAwaited {
		commands = slices.Clone(commands)
		slices.Reverse(commands)
	}
	return t.Lead + strings.Join(commands, t.Between) + t.Tail
}
