"""Checks a template offline: cfn-lint, and a quota that it does not know."""

import sys
from pathlib import Path

from cfnlint.api import lint
from cfnlint.config import ManualArgs
from deploy import transformed

MANAGED_POLICIES_PER_ROLE = 10

if __name__ == "__main__":
    path = Path(sys.argv[1])
    regions = ManualArgs(regions=["us-east-1", "eu-west-1", "ap-northeast-1"])
    faults = [str(fault) for fault in lint(path.read_text(), config=regions)]
    for name, resource in transformed(path, {})["Resources"].items():
        attached = resource.get("Properties", {}).get("ManagedPolicyArns", [])
        if len(attached) > MANAGED_POLICIES_PER_ROLE:
            faults.append(f"{name} has more managed policies than IAM allows")
    sys.exit("\n".join(faults) or 0)
