"""Answers one job for each line of JSON: see the type job in the Go package."""

import contextlib
import io
import json
import os
import sys
from collections.abc import Callable
from xml.sax.saxutils import escape

import jinja2
import mako.template
import tornado.template
from lxml import etree

PEOPLE = etree.parse("people.xml")


def variables(value: str | None) -> dict[str, str | None]:
    return {"secret": "s3cr3t", "greeting": "Hello", "value": value}


def expression(source: str, value: str | None) -> object:
    return eval(source, dict(variables(value)))


def statements(source: str, value: str | None) -> object:
    scope: dict[str, object] = {**variables(value), "result": ""}
    exec(source, scope)  # noqa: S102 (this is the sink)
    return scope["result"]


def xpath(source: str, value: str | None) -> str:
    found = PEOPLE.xpath(source, value=value or "")
    if not isinstance(found, list):
        return str(found)
    return "\n".join(node if isinstance(node, str) else "".join(node.itertext()) for node in found)


def xml(source: str, value: str | None) -> str:
    parser = etree.XMLParser(resolve_entities=value is None, no_network=value is not None)
    root = etree.fromstring(source.encode(), parser)
    return " ".join([*root.itertext(), *root.attrib.values()])


def xinclude(source: str, value: str | None) -> str:
    if value is not None:
        source = source.replace("@", escape(value))
    tree = etree.fromstring(source.encode(), etree.XMLParser(no_network=False)).getroottree()
    tree.xinclude()
    return "".join(tree.getroot().itertext())


def file(source: str, value: str | None) -> str:
    if value is not None and source == "basename":
        source = "docs/" + os.path.basename(value)
    elif value is not None:
        source = os.path.realpath("docs/" + value.removeprefix("docs/"))
        if not source.startswith(os.path.realpath("docs") + "/"):
            raise PermissionError("outside the folder")
    with open(source, errors="replace") as opened:
        return opened.read()


ENGINES: dict[str, Callable[[str, str | None], object]] = {
    "python": expression,
    "python-statements": statements,
    "jinja": lambda source, value: jinja2.Template(source).render(variables(value)),
    "mako": lambda source, value: mako.template.Template(source).render(**variables(value)),
    "tornado": lambda source, value: tornado.template.Template(source, autoescape=None).generate(**variables(value)).decode(),
    "lxml-xpath": xpath,
    "lxml": xml,
    "lxml-xinclude": xinclude,
    "python-file": file,
}

for line in sys.stdin:
    job = json.loads(line)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            result = ENGINES[job["engine"]](job["source"], job["value"])
        reply = {"output": str(result)}
    except Exception as error:  # noqa: BLE001 - whatever a probe raises is the page's to show.
        reply = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(reply), flush=True)
