// Package release holds each release to what the earlier ones promised. A folder
// in testdata has one version's OpenAPI document, its commands, and a data folder,
// an export and a baseline that it wrote.
//
// Record a version once, when it is released, and never change the record:
//
//	go test ./internal/devtools/release ./internal/devtools/accuracy -run TestRecord -record
package release
