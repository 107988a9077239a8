//go:build awsrig

package acceptance_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/awsrig"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/chromium"
)

var (
	rig       *awsrig.Rig
	rigConfig awsrig.Config
	// logPath holds what the functions printed.
	logPath string
)

func TestMain(m *testing.M) { os.Exit(runOnRig(m)) }

func runOnRig(m *testing.M) int {
	logs := porttest.Must(os.CreateTemp("", "assay-rig-*.log"))
	logPath = logs.Name()
	rigConfig = awsrig.Config{Root: porttest.Must(filepath.Abs("../../..")), Tools: os.Getenv("ASSAY_EMULATORS"),
		Tick: 3 * time.Second, Logs: logs}
	rigConfig.Browser = porttest.Must(chromium.Find(os.Getenv))
	// Every job starts a Chromium, so only the tests of the browser give their scans one.
	rigConfig.Env = []string{"ASSAY_BROWSER_FUNCTION="}
	harness.DeployedSlack = slacktest.Start()
	defer harness.DeployedSlack.Close()
	app := harness.DeployedSlack.App
	rigConfig.Parameters = map[string]string{
		"MailFrom": "reports@assay.test", "AllowEgress": "127.0.0.1",
		"SlackClientId": app.ClientID, "SlackClientSecret": app.ClientSecret, "SlackSigningSecret": app.SigningSecret, "SlackUrl": app.URL,
	}
	var err error
	if rig, err = awsrig.Start(context.Background(), rigConfig); err != nil {
		fmt.Printf("FAIL: %v\nRun these tests with make test-aws. The log is %s\n", err, logPath)
		return 1
	}
	defer rig.Close()
	harness.Deployed = &harness.Service{URL: rig.URL, Operator: porttest.Must(rig.Operator(context.Background()))}

	code := m.Run()
	if violations := rig.TakeViolations(); len(violations) > 0 {
		fmt.Printf("FAIL: calls that no role grants:\n%s\n", strings.Join(violations, "\n"))
		code = 1
	}
	if code != 0 {
		fmt.Println("The functions' log is", logPath)
	} else if err := os.Remove(logPath); err != nil {
		fmt.Println(err)
	}
	return code
}

func readProjectFile(name string) []byte {
	return porttest.Must(os.ReadFile(filepath.Join(rigConfig.Root, name)))
}
