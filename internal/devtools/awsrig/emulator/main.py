"""Runs the emulator with the stack deployed, until standard input closes.

It reads one line of JSON, its settings, and prints one: the stack's description.
"""

import dataclasses
import json
import os
import sys
import threading
from pathlib import Path

from deploy import create_named, decided, deploy, transformed
from describe import Stack, describe
from server import Emulator, Json, invoke


def matches(pattern: Json, value: Json) -> bool:
    """Apply as much of Lambda's event filtering as the template uses."""
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(
            matches(part, value.get(key)) for key, part in pattern.items()
        )
    return any(
        str(value).startswith(each["prefix"])
        if isinstance(each, dict)
        else each == value
        for each in pattern
    )


def fire_streams(emulator: Emulator, stack: Stack, rig: str) -> None:
    while True:
        batch = [emulator.changes.get()]
        while not emulator.changes.empty():
            batch.append(emulator.changes.get())
        for record in batch:
            record["dynamodb"]["ApproximateCreationDateTime"] = 0  # moto gives text
        for stream in stack.streams:
            if records := [r for r in batch if matches(json.loads(stream.rule), r)]:
                name = stack.functions[stream.function].name
                invoke(rig, name, json.dumps({"Records": records}), "stream")


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    emulator = Emulator(settings["rig"])
    emulator.serve(int(os.environ["MOTO_PORT"]))
    template = transformed(Path(settings["template"]), settings["parameters"])
    template = decided(template, settings["parameters"])
    deploy(template, settings["stack"], settings["parameters"])
    stack = describe(template, settings["stack"])
    if settings["named"]:
        create_named(template, settings["named"])
    else:
        arguments = (emulator, stack, settings["rig"])
        threading.Thread(target=fire_streams, args=arguments, daemon=True).start()
    print(json.dumps(dataclasses.asdict(stack)), flush=True)
    sys.stdin.read()
    os._exit(0)  # moto's executions are threads that do not end


if __name__ == "__main__":
    main()
