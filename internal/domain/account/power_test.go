package account_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
)

func TestEveryActionIsInTheTableOfPowers(t *testing.T) {
	declared := regexp.MustCompile(`Action = "(.+)"`).FindAllStringSubmatch(string(porttest.Must(os.ReadFile("action.go"))), -1)
	if len(declared) == 0 {
		t.Fatal("no action was found")
	}
	for _, match := range declared {
		if account.Action(match[1]).Power().Holders == 0 {
			t.Errorf("nobody holds the power for %s", match[1])
		}
	}
}

func TestTheDocsGiveTheTableOfPowers(t *testing.T) {
	page := string(porttest.Must(os.ReadFile("../../../docs/access.md")))
	columns := []account.Standing{
		account.AsOperator, account.AsOwner, account.AsMember, account.AsAccountKey,
		account.AsExpiringKey, account.AsReadOnlyKey, account.AsSlackUser, account.AsSchedule,
	}
	var rows string
	for _, power := range account.Powers {
		rows += "| " + strings.ToUpper(power.To[:1]) + power.To[1:] + " |"
		for _, column := range columns {
			switch {
			case power.HeldBy(column):
				rows += " Yes |"
			case column == account.AsAccountKey && power.HeldBy(account.AsSetUpKey):
				rows += " At first |"
			default:
				rows += " |"
			}
		}
		rows += " " + strings.Join(lists.Map(power.Actions, func(a account.Action) string { return "`" + string(a) + "`" }), ", ") + " |\n"
	}
	if !strings.Contains(page, "--- |\n"+rows+"\n") {
		t.Errorf("the table must be:\n%s", rows)
	}
}
