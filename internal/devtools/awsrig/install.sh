#!/usr/bin/env bash
# Installs the emulators into the folder named by the first argument, once.
set -euo pipefail
tools=$1
stamp=$tools/.installed-$(cksum <"$0" | cut -d' ' -f1)
[[ -e $stamp ]] && exit 0

for program in micromamba npm go; do
  command -v "$program" >/dev/null || { echo "$program is needed to install the AWS emulators" >&2; exit 1; }
done
echo "Installing the AWS emulators into $tools"
rm -rf "$tools/python" "$tools"/.installed-*
mkdir -p "$tools"
micromamba create -y -q -p "$tools/python" -c conda-forge python=3.12 moto=5.1.22 cfn-lint=1.47.1 \
  flask flask-cors antlr4-python3-runtime jsonpath-ng docker-py pyparsing seaweedfs=4.18
npm install --silent --no-audit --no-fund --prefix "$tools/node" asl-validator@4.0.0
GOBIN=$tools/bin go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d
touch "$stamp"
