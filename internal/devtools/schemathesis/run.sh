#!/usr/bin/env bash
# Runs Schemathesis against a fresh server's OpenAPI document: run.sh ASSAY SCHEMATHESIS [OPTION...]
# It makes up hosts, which the server would look up and call. So both run in a network namespace that has only loopback.
set -euo pipefail
if [[ ${1-} != --isolated ]]; then
  exec unshare --net --map-root-user "$0" --isolated "$@"
fi
assay=$(realpath "$2") schemathesis=$(realpath "$3") config=$(realpath "$(dirname "$0")/schemathesis.toml")
shift 3
ip link set lo up
cd "$(mktemp -d)"
trap 'kill $(jobs -p); wait; grep -w ERROR server.log || true; rm -rf "$PWD"' EXIT

field() { sed -n "s/.*\"$1\": *\"\([^\"]*\)\".*/\1/p"; }
key=$("$assay" admin create-account --data data --name Test --email owner@example.test --plan enterprise --rpm 1000000 | field api_key)
export ASSAY_BROWSER=off ASSAY_URL=http://127.0.0.1:8080/v1 ASSAY_API_KEY=$key
"$assay" serve --data data --allow-target 127.0.0.1:8081 >server.log 2>&1 &
mkdir site
python3 -m http.server --bind 127.0.0.1 --directory site 8081 >/dev/null 2>&1 &
call() { curl --silent --fail --retry 30 --retry-connrefused --retry-delay 1 --header "Authorization: Bearer $key" "$@"; }
call --output /dev/null http://127.0.0.1:8080/healthz --output /dev/null http://127.0.0.1:8081/
"$assay" scan http://127.0.0.1:8081/ --mode quick --allow-incomplete >/dev/null 2>&1
SCAN_ID=$(call "$ASSAY_URL/scans" | field id)
FINDING_ID=$(call "$ASSAY_URL/findings?scan_id=$SCAN_ID" | field id)
REPORT_ID=$(call "$ASSAY_URL/reports" --data "{\"scan_id\": \"$SCAN_ID\"}" | field id)
export SCAN_ID FINDING_ID REPORT_ID
"$schemathesis" --config-file "$config" run "$ASSAY_URL/openapi.json" --url http://127.0.0.1:8080 --header "Authorization: Bearer $key" "$@"
