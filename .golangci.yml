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
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(http\.(Get|Head|Post|PostForm|Client|DefaultClient|Transport|DefaultTransport)|(net|tls)\.Dial.*)$
          msg: the scanner reaches the network only through the gate
    # Imports point down this list: devtools, app, transport, pipeline, domain (notify, report,
    # finding, scan, target, account), scanner, scanmodel, platform.
    depguard:
      rules:
        platform:
          files: ["**/internal/platform/**"]
          list-mode: lax
          allow: [assay/internal/platform]
          deny: [{pkg: assay/, desc: the platform imports nothing above it}]
        scanmodel:
          files: ["**/internal/scanmodel/**"]
          list-mode: lax
          allow: [assay/internal/scanmodel]
          deny: [{pkg: assay/, desc: scanmodel holds plain types only}]
        scanner:
          files: ["**/internal/scanner/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/scanner, assay/internal/scanmodel, assay/internal/platform/model$, assay/internal/platform/netguard, assay/internal/platform/textfile]
          deny: [{pkg: assay/, desc: "the scanner knows nothing of accounts, tables or the API"}]
        domain:
          files: ["**/internal/domain/**", "!**/*test/**", "!$test"]
          deny:
            - {pkg: assay/internal/pipeline, desc: the domain imports nothing above it}
            - {pkg: assay/internal/transport, desc: the domain imports nothing above it}
            - {pkg: assay/internal/scanner$, desc: only the pipeline runs the scanner}
        account:
          files: ["**/internal/domain/account/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/platform, assay/internal/domain/account]
          deny: [{pkg: assay/, desc: account imports only the platform}]
        target:
          files: ["**/internal/domain/target/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/domain/account]
          deny: [{pkg: assay/internal/domain, desc: target imports only what is below it}]
        scan:
          files: ["**/internal/domain/scan/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/domain/account, assay/internal/domain/target]
          deny: [{pkg: assay/internal/domain, desc: scan imports only what is below it}]
        finding:
          files: ["**/internal/domain/finding/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/report, desc: finding imports only what is below it}
            - {pkg: assay/internal/domain/notify, desc: finding imports only what is below it}
            - {pkg: assay/internal/domain/service, desc: finding imports only what is below it}
        report:
          files: ["**/internal/domain/report/**", "!**/*test/**", "!$test"]
          deny:
            - {pkg: assay/internal/domain/notify, desc: report imports only what is below it}
            - {pkg: assay/internal/domain/service, desc: report imports only what is below it}
        notify:
          files: ["**/internal/domain/notify/**", "!**/*test/**", "!$test"]
          deny: [{pkg: assay/internal/domain/service, desc: notify imports only what is below it}]
        pipeline:
          files: ["**/internal/pipeline/**", "!$test"]
          deny: [{pkg: assay/internal/transport, desc: the pipeline knows no way in}]
        transport:
          files: ["**/internal/transport/**", "!**/*test/**", "!$test"]
          deny:
            - {pkg: assay/internal/pipeline, desc: the functions of the API and the dashboard do not link the checks}
            - {pkg: assay/internal/scanner, desc: the functions of the API and the dashboard do not link the checks}
            - {pkg: assay/internal/domain/report/render, desc: the functions of the API and the dashboard link no renderer or font}
        below-app:
          files: ["**/internal/{transport,pipeline,domain}/**", "!**/*test/**", "!$test"]
          deny:
            - {pkg: assay/internal/app, desc: only app wires the product together}
            - {pkg: assay/internal/platform/local, desc: only a home chooses adapters}
            - {pkg: assay/internal/platform/aws, desc: only a home chooses adapters}
        devtools:
          files: ["$all", "!**/internal/devtools/**", "!**/*test/**", "!$test"]
          deny: [{pkg: assay/internal/devtools, desc: no product binary links the tools for testing it}]
        practice:
          files: ["**/internal/devtools/practice/**", "**/internal/app/demo/**", "!$test"]
          list-mode: lax
          allow: [assay/internal/devtools/practice, assay/internal/app/demo, assay/internal/scanmodel/spec]
          deny: [{pkg: assay/, desc: the practice sites stand alone}]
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
        lambda:
          files: ["**/internal/app/lambda/**", "**/functions/**", "!$test"]
          deny:
            - {pkg: assay/internal/platform/local, desc: SQLite stays out of the Lambda functions}
            - {pkg: assay/internal/app/local, desc: SQLite stays out of the Lambda functions}
            - {pkg: assay/internal/app/demo, desc: SQLite stays out of the Lambda functions}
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
        sqlite:
          files: ["$all", "!**/internal/platform/local/**", "!**/internal/app/demo/**", "!**/internal/devtools/practice/**", "!$test"]
          deny: [{pkg: modernc.org/sqlite, desc: SQLite stays out of the Lambda functions}]
        test-only:
          files: ["$all", "!$test"]
          deny: [{pkg: pgregory.net/rapid, desc: its licence keeps it to tests}]
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: internal/scanner/
      - linters: [forbidigo]
        path: (internal/scanner/gate/|_test\.go$)
