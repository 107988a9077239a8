export CGO_ENABLED := 0
# Tests and binaries then share one compilation of each library.
export GOFLAGS += -trimpath

.PHONY: axe assay demo test test-quick test-race faults fuzz accuracy matrix bench eval-agents lint clean dist install build browser-image deploy emulators test-aws bench-aws aws-local sam-local check-sam schemathesis

assay: ## Build bin/assay
	go build -o bin/assay ./cmd/assay

demo: assay ## Scan the practice site and print what was proved
	bin/assay demo --exit

install: ## Build the command into Go's bin folder
	go install ./cmd/assay

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

dist: build ## Needs goreleaser 2. Packs the command for each of PLATFORMS, and the Lambda functions, into dist/release.
	PLATFORMS='$(PLATFORMS)' VERSION=$$(sed -n 's/^const Version = "\(.*\)"/\1/p' internal/platform/ports.go) \
		goreleaser release --snapshot --clean

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/assay
AXE_VERSION := 4.14.1
export ASSAY_AXE ?= $(CACHE)/axe-$(AXE_VERSION)/node_modules/axe-core/axe.min.js

axe: ## Needs npm. Fetches what the dashboard's test of accessibility needs.
	@test -e "$(ASSAY_AXE)" || npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$(CACHE)/axe-$(AXE_VERSION)" axe-core@$(AXE_VERSION)

test: ## Run every test that needs only Go
	go test -timeout 30m $(TESTFLAGS) ./...

PACKAGES ?= ./...

test-quick: ## Leave out the tests that are marked slow or need a browser. PACKAGES=./internal/domain/... narrows it.
	go test -short -vet=off -p 4 $(TESTFLAGS) $(PACKAGES)

# These libraries only compute, on data of their own, and watching them would take most of the time.
# List none that uses a sync.Map: the linker may give its unwatched copy to all, and every cache then looks like a race.
UNWATCHED := regexp/... unicode/... modernc.org/sqlite/lib modernc.org/libc golang.org/x/net/html/... github.com/tdewolff/...
# These take minutes to optimise, and tests hardly run them.
UNOPTIMISED := github.com/anthropics/... github.com/openai/...
# These are slow, and share nothing between goroutines that quicker tests do not. make test runs them.
UNRACED := ^Fuzz|AFaultAtAnyCall|CostlyCode|MergeIgnoresOrder|StateIsBoundedInBytes|SurfaceDoesNotDependOnOrder
UNRACED := $(UNRACED)|PipelineThatKeepsNoState|GateTellsTheTruth|ReplayNeedsNoServer|AgentsResumeAfterEveryMove|SoundInputGetsAtMost
UNRACED := $(UNRACED)|LargeBaseline|EveryFlagAndVariable|InAnOutage|AValueThatAnotherPageUses

test-race: ## The same under the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -race $(foreach library,$(UNWATCHED),-gcflags=$(library)=-race=false) \
		$(foreach library,$(UNOPTIMISED),-gcflags='$(library)=-N -l -dwarf=false') -skip '$(UNRACED)' -timeout 40m $(TESTFLAGS) ./...

faults: ## Simulate 1,000 seeded runs with faults. FIRST=417 SEEDS=1 replays one.
	@cd internal/devtools/simulation && go test -count=1 -parallel 8 -timeout 60m -first $(or $(FIRST),0) -seeds $(or $(SEEDS),1000)

FUZZTIME ?= 10s
FUZZ ?= .

fuzz: ## Fuzz every parser for FUZZTIME. FUZZ=Inputs chooses targets by file or name.
	@status=0; for found in $$(grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' cmd functions internal | sed 's/:func /:/' | grep -E '$(FUZZ)' | sort); do \
		echo "== $$found"; \
		go test -run '^$$' -fuzz "^$${found#*:}$$" -fuzztime $(FUZZTIME) $(TESTFLAGS) "./$$(dirname "$${found%:*}")" || status=1; \
	done; exit $$status

accuracy: ## Count what is found, missed and falsely reported on the practice sites
	@cd internal/devtools/accuracy && go test -count=1 -parallel 4

matrix: ## Scan 1,024 generated flaws and their sound twins. It needs the interpreters in docs/testing.md. SEED=7 draws others.
	@cd internal/devtools/matrix && go test -count=1 -timeout 60m -report -cells 1024 -seed $(or $(SEED),1) $(TESTFLAGS)

SCHEMATHESIS_VERSION := 4.32.5
SCHEMATHESIS := $(CACHE)/schemathesis-$(SCHEMATHESIS_VERSION)/bin/st

$(SCHEMATHESIS):
	python3 -m venv $(CACHE)/schemathesis-$(SCHEMATHESIS_VERSION)
	$(@D)/pip install --quiet --disable-pip-version-check schemathesis==$(SCHEMATHESIS_VERSION)

schemathesis: assay $(SCHEMATHESIS) ## Needs Linux, Python 3, curl and ip. Sends requests generated from the OpenAPI document.
	internal/devtools/schemathesis/run.sh bin/assay $(SCHEMATHESIS) $(TESTFLAGS)

eval-agents: ## Measure the configured model on a practice application. It spends tokens. MODE=quick spends fewer, and EVALFLAGS=-h lists the options.
	@go run ./internal/devtools/evaluation/agents -mode $(or $(MODE),standard) $(EVALFLAGS)

bench: assay ## Measure the scanner, alone and beside others on PATH, and the API. BENCHFLAGS=-h lists the scanner's options.
	go run ./internal/devtools/bench $(BENCHFLAGS)
	go test -run '^$$' -bench RequestsPerInput -benchtime 1x ./internal/scanner
	go test -run '^$$' -bench . -timeout 20m ./internal/app/local

lint: ## Needs golangci-lint 2
	go build ./...
	go vet -tags awsrig ./...
	golangci-lint run

clean:
	rm -rf bin dist .aws-sam

# AWS

STACK ?= assay
LAMBDA_OS ?= linux
LAMBDA_ARCH ?= arm64
FUNCTIONS := $(patsubst functions/%/main.go,%,$(wildcard functions/*/main.go))
# SAM publishes a new version of a function for new code, but not for a new
# parameter value. So the parameters go into the build id, and change the code.
export PARAMETERS
BUILD_FUNCTION = GOOS=$(LAMBDA_OS) GOARCH=$(LAMBDA_ARCH) go build -tags lambda.norpc \
	-ldflags="-s -w -buildid=$$(printf %s "$$PARAMETERS" | cksum | tr -d ' ')"
export ASSAY_EMULATORS ?= $(CACHE)/emulators

build: ## Build every function into dist/functions/NAME/bootstrap
	@set -e; for name in $(FUNCTIONS); do \
		echo "dist/functions/$$name/bootstrap"; \
		$(BUILD_FUNCTION) -o "dist/functions/$$name/bootstrap" "./functions/$$name"; \
	done

# sam build calls these, one for each function's logical id.
build-%Function:
	$(BUILD_FUNCTION) -o "$(ARTIFACTS_DIR)/bootstrap" "./functions/$$(echo $* | tr '[:upper:]' '[:lower:]')"

browser-image: ## Needs Docker, logged in to ECR. Pushes to REPOSITORY, and prints the value for BrowserImage.
	$(if $(REPOSITORY),,$(error set REPOSITORY to an ECR repository's URI))
	$(BUILD_FUNCTION) -o dist/functions/browser/bootstrap ./functions/browser
	@set -e; image=$(REPOSITORY):$$(date -u +%Y%m%d%H%M%S); \
		docker buildx build --platform linux/$(LAMBDA_ARCH) --provenance=false --pull --no-cache --push \
			--file functions/browser/Dockerfile --tag "$$image" dist/functions/browser; \
		echo "BrowserImage=$$image"

deploy: ## Needs the SAM CLI. PARAMETERS='MaxScans=20' sets the template's parameters.
	sam build --build-in-source
	sam deploy --stack-name $(STACK) --resolve-s3 --resolve-image-repos --capabilities CAPABILITY_IAM \
		--no-fail-on-empty-changeset $(if $(PARAMETERS),--parameter-overrides "$$PARAMETERS")

SAM_VERSION := 1.170.0
SAM := $(CACHE)/sam-$(SAM_VERSION)/bin/sam

$(SAM):
	python3 -m venv $(CACHE)/sam-$(SAM_VERSION)
	$(CACHE)/sam-$(SAM_VERSION)/bin/pip install --quiet --disable-pip-version-check aws-sam-cli==$(SAM_VERSION)

check-sam: export SAM_CLI_TELEMETRY := 0
check-sam: export AWS_EC2_METADATA_DISABLED := true
check-sam: export AWS_ENDPOINT_URL := http://127.0.0.1:9
check-sam: $(SAM) ## Needs Python 3. Lints the template and builds the stack with the SAM CLI, which reaches no AWS account.
	$(SAM) validate --lint --region us-east-1
	$(SAM) build --build-in-source --region us-east-1

emulators:
	@internal/devtools/awsrig/install.sh "$(ASSAY_EMULATORS)"

test-aws: emulators ## Run the API's tests, and those of the stack, on emulators
	go test -tags awsrig -count=1 -parallel 4 -timeout 30m $(TESTFLAGS) ./internal/devtools/acceptance

bench-aws: emulators build ## Measure the functions' size and start, and the calls that AWS bills
	go test -tags awsrig -run '^$$' -bench . -benchtime 1x -timeout 20m ./internal/devtools/acceptance

bin/rig: emulators
	go build -o $@ ./internal/devtools/awsrig/rig

aws-local: bin/rig ## Leave the stack running on emulators
	@bin/rig -tools "$(ASSAY_EMULATORS)"

sam-local: bin/rig ## Serve the API with sam local, which needs Docker, and run jobs and steps beside it
	sam build --build-in-source
	bin/rig -tools "$(ASSAY_EMULATORS)" -env-file functions/sam-local-env.json -bridge "$(DOCKER_BRIDGE)" -url http://127.0.0.1:3000/v1 \
		sam local start-api --env-vars functions/sam-local-env.json --warm-containers LAZY \
		$(if $(DOCKER_BRIDGE),--add-host host.docker.internal:$(DOCKER_BRIDGE))
