//go:build awsrig

package acceptance_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"assay/internal/app/cli"
	"assay/internal/app/demo/bookshop"
	"assay/internal/app/lambda"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/awsrig"
	"assay/internal/domain/scan"
	"assay/internal/platform/aws"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
)

func succeeds(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func TestTheTemplateAndTheStateMachineAreValid(t *testing.T) {
	t.Parallel()
	succeeds(t, rigConfig.Python(rig.Endpoint, "lint.py", filepath.Join(rigConfig.Root, "template.yaml")))
	succeeds(t, exec.Command(filepath.Join(rigConfig.Tools, "node/node_modules/.bin/asl-validator"),
		"--json-path", filepath.Join(rigConfig.Root, "statemachines/scan.asl.json")))
}

func TestEveryRouteReachesTheFunctionThatServesIt(t *testing.T) {
	for _, operation := range api.Operations() {
		route, found := rig.Stack.Route(operation.Method, operation.Path)
		if !found || !strings.EqualFold(route.Function, string(operation.Group)+"Function") {
			t.Errorf("%s %s belongs to %s, and the template sends it to %q", operation.Method, operation.Path, operation.Group, route.Function)
		}
	}
}

func TestAPIFunctionsStaySmall(t *testing.T) {
	for _, route := range rig.Stack.Routes {
		// its templates double it
		if size := porttest.Must(os.Stat(rig.Binary(route.Function))).Size(); size >= 20e6 && route.Function != "DashboardFunction" {
			t.Errorf("%s has %d bytes", route.Function, size)
		}
	}
}

func TestAMistypedAllowanceStopsNoFunction(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUserOn("starter", unhurried), harness.Site(t, bookshop.Options{})
	rig.Interfere(user.Key, func(call *awsrig.Invocation) { call.Env = []string{"ASSAY_ALLOW_TARGET=10.0.0/8, 127.0.0.1"} })
	user.Do("POST /scans", scan.Request{Target: rig.URL}).Refused(403, problem.TargetNotAuthorized, "own port")
	user.Start(scan.Request{Target: site.URL}) // which its step, without the allowance, will refuse
}

func TestEverySettingOfServeIsAParameter(t *testing.T) {
	var help bytes.Buffer
	cli.Run(t.Context(), cli.Env{LookupEnv: os.LookupEnv, Stdout: &help, Stderr: &help}, []string{"serve", "--help"})
	variables := regexp.MustCompile(`ASSAY_\w+`).FindAllString(help.String(), -1)
	// SES stands in for SMTP
	decidedByTheStack := []string{"ASSAY_LISTEN", "ASSAY_DATA", "ASSAY_CALLBACK_URL", "ASSAY_PUBLIC_URL", "ASSAY_SMTP_URL"}
	// A stack on AWS has no proxy, by design: see docs/proxy.md.
	localOnly := []string{"ASSAY_PROXY", "ASSAY_PROXY_BY_NAME", "ASSAY_PROXY_CA"}
	// The file is too large for a parameter: assay admin set-retirejs stores it in the bucket.
	stored := []string{"ASSAY_RETIREJS"}
	exempt := slices.Concat(decidedByTheStack, localOnly, stored)
	variables = slices.DeleteFunc(variables, func(name string) bool { return slices.Contains(exempt, name) })
	for _, name := range variables {
		if !bytes.Contains(readProjectFile("template.yaml"), []byte(name+": !Ref ")) {
			t.Errorf("no parameter sets %s", name)
		}
	}
	if len(variables) == 0 {
		t.Fatalf("no settings in %s", &help)
	}
}

// Not parallel: it takes the rig's violations, and must take only its own.
func TestTheRigRefusesWhatARoleDoesNotGrant(t *testing.T) {
	if earlier := rig.TakeViolations(); len(earlier) > 0 {
		t.Errorf("calls that no role grants: %q", earlier)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "TickFunction")
	settings := rig.Stack.Functions["TickFunction"].Env
	tick := porttest.Must(lambda.Open(func(name string) string { return settings[name] },
		harness.Deployed.Operator.Logger, lambda.Blobs)).Service
	porttest.Must(jobs.Due(t.Context(), tick.Table, tick.Now()))
	_, listErr := tick.Accounts.All(t.Context())
	putErr := tick.Blobs.Put(t.Context(), "acct_x/scans/y", nil)
	if violations := rig.TakeViolations(); listErr == nil || putErr == nil || len(violations) != 2 {
		t.Errorf("errors %v and %v, and violations %q", listErr, putErr, violations)
	}
}

func TestAdaptersMeetTheContracts(t *testing.T) {
	t.Parallel()
	ports := harness.Deployed.Operator.Ports
	var clock porttest.Clock
	rows := ports.Table.(aws.Table)
	rows.Clock = clock.Now
	t.Run("table", func(t *testing.T) { porttest.Table(t, rows, &clock) })
	t.Run("blobs", func(t *testing.T) { porttest.Blobs(t, ports.Blobs) })
	t.Run("sealer", func(t *testing.T) { porttest.Sealer(t, ports.Sealer) })
	t.Run("counter", func(t *testing.T) { porttest.Counter(t, ports.Counter) })
}

func TestEveryFunctionHandlesItsSampleEvent(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	// The samples name a scan, a report, a link and a job that do not exist, and a lease with no requests.
	want := map[string]string{
		"scans": `"shop.example.com"`, "findings": "there is no scan", "account": `"first key"`,
		"reports": "there is no report", "share": "<title>", "dashboard": "Sign in", "slack": "not signed by Slack",
		"reconnaissance": `"next":"stop"`, "discovery": `"next":"stop"`, "validation": `"next":"stop"`, "failure": `"attempt":1`,
		"jobs": "due#07", "stream": `"jobs":1`, "tick": `"jobs":`, "browser": `"spent":true`,
	}
	for function := range rig.Stack.Functions {
		name := strings.ToLower(strings.TrimSuffix(function, "Function"))
		answer := rig.Invoke(function, bytes.ReplaceAll(readProjectFile("events/"+name+".json"), []byte("API_KEY"), []byte(user.Key)))
		var reply events.APIGatewayV2HTTPResponse
		porttest.OK(t, json.Unmarshal(answer.Payload, &reply))
		if answer.Failed || want[name] == "" || !strings.Contains(string(answer.Payload)+reply.Body, want[name]) {
			t.Errorf("%s answered %s, want %s", function, answer.Payload, want[name])
		}
	}
}

func TestAdminMakesTheFirstAccountOfAStack(t *testing.T) {
	t.Parallel()
	var stdout, stderr bytes.Buffer
	admin := func(stack string) int {
		return cli.Run(t.Context(), cli.Env{LookupEnv: os.LookupEnv, Stdout: &stdout, Stderr: &stderr},
			[]string{"admin", "create-account", "--stack", stack, "--name", "Acme", "--email", "sec@acme.test", "--plan", "business"})
	}
	if code := admin(awsrig.StackName); code != 0 {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	var made struct {
		APIKey string `json:"api_key"`
	}
	porttest.OK(t, json.Unmarshal(stdout.Bytes(), &made))
	if got := harness.Data[wire.Account](harness.Start(t).NewUser().WithKey(made.APIKey).Get("/account")); got.Name != "Acme" {
		t.Errorf("account: %+v", got)
	}
	if code := admin("misspelt"); code != 1 || !strings.Contains(stderr.String(), "misspelt") {
		t.Errorf("for a stack that does not exist, exit %d: %s", code, &stderr)
	}
}

func TestAChangeOfParametersChangesThePinnedCode(t *testing.T) {
	t.Parallel()
	build := func(parameters string) []byte {
		dir := t.TempDir()
		succeeds(t, exec.Command("make", "-C", rigConfig.Root, "build-FailureFunction", "ARTIFACTS_DIR="+dir,
			"LAMBDA_ARCH="+runtime.GOARCH, "PARAMETERS="+parameters))
		return porttest.Must(os.ReadFile(filepath.Join(dir, "bootstrap")))
	}
	if bytes.Equal(build("MaxScans=20"), build("MaxScans=21")) {
		t.Error("SAM would keep the old version, with its old settings")
	}
}

// Not parallel: a rig points the process's AWS settings at itself.
func TestAScanCompletesFromTheEnvFileOfSAMLocal(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", rig.Endpoint) // to be put back afterwards
	config := rigConfig
	config.EnvFile = filepath.Join(config.Root, "functions/sam-local-env.json")
	config.Browser = "" // which also shows that the stack deploys without one
	samLocal := porttest.Must(awsrig.Start(t.Context(), config))
	defer samLocal.Close()
	porttest.OK(t, samLocal.RunJobsAndSteps())

	service := harness.Service{T: t, URL: samLocal.URL, Operator: porttest.Must(samLocal.Operator(t.Context()))}
	user := service.NewUserOn("starter", unhurried) // the file's allowance must do
	harness.ExpectFlaws(t, user.Findings(user.Scan(harness.FastScan(harness.Site(t, bookshop.Options{})))), bookshop.Expected())
	if used := samLocal.Usage(); used["lambda:ScansFunction"] == 0 || used["lambda:JobsFunction"]+used["lambda:DiscoveryFunction"] > 0 {
		t.Errorf("functions ran that sam local would not run: %v", used)
	}
}

// Not parallel: it reads the rig's meter.
func TestAStatusPollCostsAtMostThreeTableCalls(t *testing.T) {
	user := harness.Start(t).NewUser()
	id := user.Start(harness.SlowScan(harness.Site(t, bookshop.Options{}))).ID
	defer user.Cancel(id)
	user.Await(id, scan.Running)
	for range 20 {
		before := rig.Usage()
		user.Status(id)
		if calls := rig.Usage().Since(before)["table calls:ScansFunction"]; calls < 1 || calls > 3 {
			t.Errorf("a poll made %v calls", calls)
		}
	}
}
