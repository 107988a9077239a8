# The release's archives. make dist runs this, and sets PLATFORMS and VERSION.
version: 2
project_name: assay
dist: dist/release

snapshot:
  version_template: "{{ .Env.VERSION }}"

before:
  hooks:
    - sh -c 'go run ./internal/devtools/release/licences dist/functions/*/bootstrap'

# A build can be skipped and a target cannot, so each platform has its own.
builds:
  - &command
    id: linux-amd64
    targets: [linux_amd64]
    skip: '{{ not (contains .Env.PLATFORMS "linux/amd64") }}'
    main: ./cmd/assay
    flags: [-trimpath]
    ldflags: [-s -w]
    env: [CGO_ENABLED=0]
    hooks:
      post: go run ./internal/devtools/release/licences "{{ .Path }}"
  - {<<: *command, id: linux-arm64, targets: [linux_arm64], skip: '{{ not (contains .Env.PLATFORMS "linux/arm64") }}'}
  - {<<: *command, id: darwin-amd64, targets: [darwin_amd64], skip: '{{ not (contains .Env.PLATFORMS "darwin/amd64") }}'}
  - {<<: *command, id: darwin-arm64, targets: [darwin_arm64], skip: '{{ not (contains .Env.PLATFORMS "darwin/arm64") }}'}
  - {<<: *command, id: windows-amd64, targets: [windows_amd64], skip: '{{ not (contains .Env.PLATFORMS "windows/amd64") }}'}

archives:
  - id: command
    name_template: "assay_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides:
      - {goos: windows, formats: [zip]}
    # Every file has the same time and owner, so the same source gives the same archive.
    builds_info: &fixed {mtime: "2000-01-01T00:00:00Z", owner: root, group: root}
    files:
      - {src: "{{ dir .ArtifactPath }}/THIRD-PARTY-LICENCES.txt", strip_parent: true, info: *fixed}
      - {src: "{README,CHANGELOG}.md", info: *fixed}
      - {src: docs, dst: docs, info: *fixed}

  # The functions are packed as make build left them.
  - &function
    id: account
    name_template: lambda/account
    meta: true
    formats: [zip]
    files:
      - &built {src: dist/functions/account/*, strip_parent: true, info: *fixed}
  - {<<: *function, id: browser, name_template: lambda/browser, files: [{<<: *built, src: dist/functions/browser/*}]}
  - {<<: *function, id: dashboard, name_template: lambda/dashboard, files: [{<<: *built, src: dist/functions/dashboard/*}]}
  - {<<: *function, id: discovery, name_template: lambda/discovery, files: [{<<: *built, src: dist/functions/discovery/*}]}
  - {<<: *function, id: failure, name_template: lambda/failure, files: [{<<: *built, src: dist/functions/failure/*}]}
  - {<<: *function, id: findings, name_template: lambda/findings, files: [{<<: *built, src: dist/functions/findings/*}]}
  - {<<: *function, id: jobs, name_template: lambda/jobs, files: [{<<: *built, src: dist/functions/jobs/*}]}
  - {<<: *function, id: reconnaissance, name_template: lambda/reconnaissance, files: [{<<: *built, src: dist/functions/reconnaissance/*}]}
  - {<<: *function, id: reports, name_template: lambda/reports, files: [{<<: *built, src: dist/functions/reports/*}]}
  - {<<: *function, id: scans, name_template: lambda/scans, files: [{<<: *built, src: dist/functions/scans/*}]}
  - {<<: *function, id: share, name_template: lambda/share, files: [{<<: *built, src: dist/functions/share/*}]}
  - {<<: *function, id: slack, name_template: lambda/slack, files: [{<<: *built, src: dist/functions/slack/*}]}
  - {<<: *function, id: stream, name_template: lambda/stream, files: [{<<: *built, src: dist/functions/stream/*}]}
  - {<<: *function, id: tick, name_template: lambda/tick, files: [{<<: *built, src: dist/functions/tick/*}]}
  - {<<: *function, id: validation, name_template: lambda/validation, files: [{<<: *built, src: dist/functions/validation/*}]}

checksum:
  name_template: SHA256SUMS
