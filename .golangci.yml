version: "2"

run:
  build-tags: [awsrig]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [assay]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocritic
    - godox
    - intrange
    - lll
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # A failed write to a terminal or to a departed client leaves nothing to do.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(http\.(Get|Head|Post|PostForm|Client|DefaultClient|Transport|DefaultTransport)|(net|tls)\.Dial.*)$
          msg: the scanner reaches the network only through the gate
    # Imports point down the layers of docs/architecture.md. Tests may import anything.
    depguard:
      rules:
        devtools:
          files: ["$all", "!**/internal/devtools/**", "!$test"]
          deny:
            - {pkg: assay/internal/devtools, desc: no product binary links the development tools}
        test-helpers:
          files: ["$all", "!**/internal/devtools/**", "!**/*test/**", "!$test"]
          deny:
            - {pkg: testing, desc: only tests and their helpers import it}
        transport:
          files: ["**/internal/transport/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/transport, assay/internal/domain, assay/internal/scanmodel, assay/internal/platform]
          deny: [{pkg: assay/, desc: "a transport calls the domain, and links no scanner"}]
        pipeline:
          files: ["**/internal/pipeline/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/pipeline, assay/internal/domain, assay/internal/scanner, assay/internal/scanmodel, assay/internal/platform]
          deny: [{pkg: assay/, desc: "the pipeline knows no transport and no deployment"}]
        domain:
          files: ["**/internal/domain/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/domain, assay/internal/scanmodel, assay/internal/platform]
          deny: [{pkg: assay/, desc: "the domain and the scanner meet only in the pipeline"}]
        scanner:
          files: ["**/internal/scanner/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/scanner, assay/internal/scanmodel, assay/internal/platform/model$, assay/internal/platform/netguard, assay/internal/platform/textfile]
          deny: [{pkg: assay/, desc: "the scanner knows nothing of accounts, tables or the API"}]
        scanmodel:
          files: ["**/internal/scanmodel/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/scanmodel]
          deny: [{pkg: assay/, desc: "plain types import no other layer"}]
        platform:
          files: ["**/internal/platform/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/platform]
          deny: [{pkg: assay/, desc: "the platform imports nothing above it"}]

        # Inside the domain. Each rule holds for its layer and all below it.
        below-service:
          files: ["**/internal/domain/{notify,retention,application,report,recurrence,finding,scan,target,account}/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/service, desc: imports point down}
        below-notify:
          files: ["**/internal/domain/{retention,application,report,recurrence,finding,scan,target,account}/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/notify, desc: imports point down}
        below-report:
          files: ["**/internal/domain/{finding,scan,target,account}/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/report, desc: imports point down}
            - {pkg: assay/internal/domain/application, desc: imports point down}
            - {pkg: assay/internal/domain/retention, desc: imports point down}
        below-finding:
          files: ["**/internal/domain/{scan,target,account}/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/finding, desc: imports point down}
        below-scan:
          files: ["**/internal/domain/{target,account}/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/scan, desc: imports point down}
        below-target:
          files: ["**/internal/domain/account/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/target, desc: imports point down}

        # Inside the scanner, in the same way.
        below-scanner-root:
          files: ["**/internal/scanner/*/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner$, desc: imports point down}
            - {pkg: assay/internal/scanner/preflight, desc: imports point down}
        below-scanner-phase:
          files: ["**/internal/scanner/*/**", "!**/internal/scanner/phase/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner/phase, desc: imports point down}
        below-scanner-agent:
          files: ["**/internal/scanner/*/**", "!**/internal/scanner/{agent,phase}/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner/agent, desc: imports point down}
        below-scanner-checks:
          files: ["**/internal/scanner/*/**", "!**/internal/scanner/{agent,checks,phase}/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner/checks, desc: imports point down}
        below-scanner-check:
          files: ["**/internal/scanner/*/**", "!**/internal/scanner/{agent,check,checks,phase,proof}/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner/check$, desc: imports point down}
            - {pkg: assay/internal/scanner/check/, desc: imports point down}
            - {pkg: assay/internal/scanner/proof, desc: imports point down}
        below-scanner-crawl:
          files: ["**/internal/scanner/*/**", "!**/internal/scanner/{agent,apidesc,auth,browser,check,checks,crawl,phase,portscan,proof,records,preflight}/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner/crawl, desc: imports point down}
            - {pkg: assay/internal/scanner/apidesc, desc: imports point down}
            - {pkg: assay/internal/scanner/auth, desc: imports point down}
            - {pkg: assay/internal/scanner/browser, desc: imports point down}
            - {pkg: assay/internal/scanner/records, desc: imports point down}
            - {pkg: assay/internal/scanner/portscan, desc: imports point down}
        below-scanner-gate:
          files: ["**/internal/scanner/*/**", "!**/internal/scanner/{agent,apidesc,auth,browser,check,checks,crawl,gate,phase,portscan,proof,records,preflight}/**", "!$test"]
          deny:
            - {pkg: assay/internal/scanner/gate, desc: imports point down}
        no-io:
          files: ["**/internal/scanner/{instructions,endpoint,page,lexicon,redact}/**", "**/internal/scanmodel/**", "!$test"]
          deny:
            - {pkg: os$, desc: this layer does no I/O}
            - {pkg: os/, desc: this layer does no I/O}
            - {pkg: assay/internal/platform/netguard, desc: this layer does no I/O}

        # What each binary links.
        adapters:
          files: ["**/internal/{transport,pipeline,domain}/**", "!$test"]
          deny:
            - {pkg: assay/internal/platform/local, desc: only app chooses adapters}
            - {pkg: assay/internal/platform/aws, desc: only app chooses adapters}
        lambda:
          files: ["**/internal/app/lambda/**", "**/functions/**", "!$test"]
          deny:
            - {pkg: assay/internal/platform/local, desc: SQLite stays out of the Lambda functions}
            - {pkg: assay/internal/app/local, desc: SQLite stays out of the Lambda functions}
            - {pkg: assay/internal/app/demo, desc: SQLite stays out of the Lambda functions}
        sqlite:
          files: ["$all", "!**/internal/{platform/local,app/demo,devtools}/**", "!$test"]
          deny: [{pkg: modernc.org/sqlite, desc: SQLite stays out of the Lambda functions}]
        mcp:
          files: ["$all", "!**/internal/app/cli/**", "!$test"]
          deny: [{pkg: assay/internal/transport/mcp, desc: the MCP server stays out of the Lambda functions}]
        mcp-sdk:
          files: ["$all", "!**/internal/transport/mcp/**", "!$test"]
          deny: [{pkg: github.com/modelcontextprotocol/, desc: the MCP server stays out of the Lambda functions}]
        single-sign-on:
          files: ["$all", "!**/internal/transport/dashboard/**", "!$test"]
          deny: [{pkg: assay/internal/domain/account/sso, desc: API functions do not link OpenID Connect}]
        renderers:
          files:
            - "**/internal/transport/{api,slack}/**"
            - "**/internal/domain/{service,notify}/**"
            - "**/internal/domain/report/*.go"
            - "**/internal/domain/report/{share,schedule,document}/**"
            - "!$test"
          deny:
            - {pkg: assay/internal/domain/report/render, desc: API functions link no renderer or font}
            - {pkg: assay/internal/domain/report/compose, desc: API functions link no renderer or font}
            - {pkg: assay/internal/domain/report/produce, desc: API functions link no renderer or font}
            - {pkg: html/template, desc: its reflection doubles the size of the API functions}
            - {pkg: text/template, desc: its reflection doubles the size of the API functions}
        dashboard:
          files: ["**/internal/transport/dashboard/**", "!$test"]
          deny: [{pkg: assay/internal/domain/report/render, desc: the dashboard's function links no renderer or font}]
        aws-sdk:
          files: ["$all", "!**/internal/platform/aws/**", "!**/internal/platform/model/bedrock/**", "!$test"]
          deny: [{pkg: github.com/aws/aws-sdk-go-v2, desc: only platform/aws and the Bedrock adapter speak to AWS}]
        anthropic-sdk:
          files: ["$all", "!**/internal/platform/model/anthropic/**"]
          deny: [{pkg: github.com/anthropics/, desc: a model's SDK stays in its adapter}]
        openai-sdk:
          files: ["$all", "!**/internal/platform/model/openai/**"]
          deny: [{pkg: github.com/openai/, desc: a model's SDK stays in its adapter}]
        bedrock-sdk:
          files: ["$all", "!**/internal/platform/model/bedrock/**"]
          deny: [{pkg: github.com/aws/aws-sdk-go-v2/service/bedrockruntime, desc: a model's SDK stays in its adapter}]
        model-adapters:
          files: ["$all", "!**/internal/platform/model/provider/**", "!$test"]
          deny:
            - {pkg: assay/internal/platform/model/anthropic, desc: only package provider chooses a model's adapter}
            - {pkg: assay/internal/platform/model/bedrock, desc: only package provider chooses a model's adapter}
            - {pkg: assay/internal/platform/model/openai, desc: only package provider chooses a model's adapter}
        model-provider:
          files:
            - "**/internal/{transport,pipeline,domain}/**"
            - "**/internal/app/{lambda,local}/**"
            - "**/functions/**"
            - "!**/functions/{reconnaissance,discovery,validation}/**"
            - "!$test"
          deny: [{pkg: assay/internal/platform/model/provider, desc: only the command and the phases' functions link the models' SDKs}]
        test-only:
          files: ["$all", "!$test"]
          deny: [{pkg: pgregory.net/rapid, desc: its licence keeps it to tests}]
  exclusions:
    rules:
      # A struct tag cannot be broken.
      - linters: [lll]
        source: '`(json|yaml|query|path|header):'
      - linters: [forbidigo]
        path-except: internal/scanner/
      - linters: [forbidigo]
        path: (internal/scanner/gate/|_test\.go$)
