package chat_test

import (
	"reflect"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/domain/notify/chat"
)

func TestCommandsAreReadAsPeopleTypeThem(t *testing.T) {
	type flags = map[string]string
	for typed, want := range map[string]chat.Command{
		"scan <https://shop.test/?a=1&amp;b=2>":                 {Verb: "scan", Argument: "https://shop.test/?a=1&b=2", Flags: flags{}},
		"scan <https://shop.test|our shop> —mode  Quick ":       {Verb: "scan", Argument: "https://shop.test", Flags: flags{"mode": "Quick"}},
		"SCAN –mode=standard\u00a0<http://shop.test|shop.test>": {Verb: "scan", Argument: "shop.test", Flags: flags{"mode": "standard"}},
		"scan `<http://shop.test>` --project “Web shop”": {Verb: "scan", Argument: "http://shop.test",
			Flags: flags{"project": "Web shop"}},
		"scan xn—bcher-kva.test --project help": {Verb: "scan", Argument: "xn--bcher-kva.test", Flags: flags{"project": "help"}},
		"scan a.test/it's --project ‘my shop’":  {Verb: "scan", Argument: "a.test/it's", Flags: flags{"project": "my shop"}},
		"findings — days 30":                    {Verb: "findings", Flags: flags{"days": "30"}},
		"\n status ":                            {Verb: "status", Flags: flags{}},
		" ":                                     {Verb: chat.HelpVerb},
		"Help me":                               {Verb: chat.HelpVerb},
		"report —help":                          {Verb: chat.HelpVerb},
	} {
		if got, err := chat.ParseCommand(typed); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as %+v, %v", typed, got, err)
		}
	}
	for typed, want := range map[string]string{
		"sacn x": "no command", "scan": "needs an address", "scan a b": `does not expect "b"`, "status now": "does not expect",
		"scan a --mode": "needs a value", "scan a --days 1": "no option --days", "findings —": "no option",
	} {
		if _, err := chat.ParseCommand(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", typed, err, want)
		}
	}
}

func FuzzParseCommand(f *testing.F) {
	seeds := []string{"scan <http://a|a> —mode quick", `report "x y" --format=`, "findings - - -", "<!channel>"}
	seeded.Fuzz(f, seeds, func(t testing.TB, typed string) {
		command, mistake := chat.ParseCommand(typed)
		if mistake == nil && command.Verb == "scan" && command.Argument == "" {
			t.Errorf("%q is a scan of nothing", typed)
		}
		if shown := chat.Help(mistake).Text; strings.ContainsAny(shown, "<>") {
			t.Errorf("%q is echoed as %q", typed, shown)
		}
	})
}
