"""Evaluates one expression for each line of JSON, for the tests of rival interpreters."""

import json
import sys

for line in sys.stdin:
    try:
        reply = {"output": str(eval(json.loads(line)["source"], {"__builtins__": {"repr": repr}}))}
    except (SyntaxError, NameError, TypeError, ValueError, AttributeError, LookupError) as error:
        reply = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(reply), flush=True)
