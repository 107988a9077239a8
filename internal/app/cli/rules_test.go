package cli_test

import (
	"fmt"
	"net/http/httptest"
	"regexp"
	"testing"

	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/devtools/slow"
	"assay/internal/platform/model/modeltest"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
)

func TestARuleOfAModelsGatesOnlyOnceItIsConfirmed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	script := agenttest.Script{agent.BusinessLogic: {agenttest.ShopScript()[agent.BusinessLogic][0][:1]}}
	provider, site := httptest.NewServer(modeltest.Local(script.Reply)), httptest.NewServer(logiclab.Lab().New(lab.Options{Flawed: true}))
	defer provider.Close()
	defer site.Close()
	settings := fmt.Sprintf("target: %s\nwrites: all\nauthentication: {type: cookie, value: %q}\nchecks: {include: business_logic}\n"+
		"limits: {requests_per_second: 1000}\ninstructions: |\n  ## Geschäftsregeln\n  - Ein Gutschein darf nicht zweimal gelten.\n",
		site.URL, logiclab.Cookie(logiclab.Alice))
	config, data := writeFile(t, "assay.yaml", settings), t.TempDir()
	withModel, without := newShell(t), newShell(t)
	withModel.env["ASSAY_MODEL_PROVIDER"], withModel.env["ASSAY_MODEL"], withModel.env["ASSAY_MODEL_URL"] = "openai", "local", provider.URL
	gate := []string{"scan", "--fail-on", "medium", "--allow-incomplete", "--config"}

	once := withModel.run(append(gate, config)...).exits(0, "NEEDS CONFIRMATION", "Ein Gutschein darf nicht zweimal gelten", "a second time")
	typed := regexp.MustCompile(`- \{"kind".*`).FindString(once.stdout)
	without.run(append(gate, writeFile(t, "assay.yaml", settings+"rules:\n  "+typed+"\n"))...).exits(3, "A user typed the rule")

	kept := withModel.run(append(gate, config, "--data", data)...).exits(0)
	ids := regexp.MustCompile(`assay rules confirm\|reject (\S+) (\S+)`).FindStringSubmatch(kept.stdout)
	without.run("rules", "confirm", ids[1], ids[2], "--data", data).exits(0, "BROKEN", "Finding:")
	without.run("rules", "list", ids[1], "--data", data).exits(0, "A user confirmed the rule")
	without.run(append(gate, config, "--data", data)...).exits(3, "A user confirmed the rule")
}
