"""moto on loopback, adjusted to run state machines against real function binaries."""

import copy
import json
import logging
import queue
import threading
import urllib.request
import warnings
from collections import deque
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

import moto.stepfunctions.models as machines
from moto.awslambda.models import LambdaFunction, LambdaVersion, lambda_backends
from moto.core.config import default_user_config
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.dynamo_type import Item
from moto.dynamodb.models.table import StreamRecord, StreamShard, Table
from moto.moto_server.werkzeug_app import (
    DomainDispatcherApplication,
    create_backend_app,
)
from moto.stepfunctions.parser.backend.execution import (
    BaseExecutionWorkerCommunication,
    Execution,
)
from moto.stepfunctions.parser.models import stepfunctions_parser_backends
from werkzeug.serving import BaseWSGIServer, make_server

type Json = dict[str, Json] | list[Json] | str | int | float | bool | None

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def invoke(rig: str, function: str, payload: str, caller: str) -> tuple[str, bool]:
    """Have the rig run a function. Returns its answer and whether that is an error."""
    request = urllib.request.Request(
        f"{rig}/invoke/{function}", payload.encode(), {"X-Caller": caller}
    )
    with _direct.open(request, timeout=960) as reply:
        return reply.read().decode(), "X-Amz-Function-Error" in reply.headers


class Emulator:
    """The WSGI application. Committed changes to tables appear in `changes`."""

    def __init__(self, rig: str) -> None:
        self.changes: queue.Queue[Json] = queue.Queue()
        self._pending: list[Json] = []
        self._lock = threading.Lock()
        self._moto = DomainDispatcherApplication(create_backend_app)
        _run_state_machines(rig)
        _make_transactions_cheap()

        def collect(shard: StreamShard, old: Item | None, new: Item | None) -> None:
            name = "INSERT" if old is None else "REMOVE" if new is None else "MODIFY"
            view = shard.table.stream_specification["StreamViewType"]
            self._pending.append(
                StreamRecord(shard.table, view, name, old, new, 1).to_json()
            )

        StreamShard.add = collect

    def __call__(self, env: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if not env.get("HTTP_X_AMZ_TARGET", "").startswith("DynamoDB"):
            return self._moto(env, start)

        def publish(status: str, headers: list[tuple[str, str]]) -> object:
            if status.startswith("200"):
                for record in self._pending:
                    self.changes.put(record)
            self._pending.clear()
            return start(status, headers)

        with self._lock:  # moto's conditional writes are not atomic across threads
            return list(self._moto(env, publish))

    def serve(self, port: int) -> BaseWSGIServer:
        for name in ("werkzeug", "moto"):
            logging.getLogger(name).setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", "Tried to parse AWS::")
        server = make_server("127.0.0.1", port, self, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return server


def _run_state_machines(rig: str) -> None:
    default_user_config["stepfunctions"]["execute_state_machine"] = True
    # CloudFormation would create machines in the backend that does not execute them.
    machines.stepfunctions_backends = stepfunctions_parser_backends
    # Starting an execution deep-copies the earlier ones, which hold locks.
    machines.StateMachine.__deepcopy__ = lambda machine, _: copy.copy(machine)

    stop = Execution.stop

    def stop_at_once(execution: Execution, **reason: object) -> None:
        """Show the execution as aborted, as AWS does, though its task runs on."""
        stop(execution, **reason)
        BaseExecutionWorkerCommunication(execution).terminated()

    Execution.stop = stop_at_once

    def run(function: LambdaFunction, event: Json = None) -> tuple[str, bool, str]:
        payload = event if isinstance(event, str) else json.dumps(event)
        name = f"{function.function_name}:{function.version}"
        return *invoke(rig, name, payload, "states"), ""

    LambdaFunction._invoke_lambda = run

    def publish(
        _: str, resource: dict[str, Json], account: str, region: str, **__: object
    ) -> LambdaVersion:
        """Create a version whose Ref is its ARN, as on AWS."""
        backend = lambda_backends[account][region]
        function = backend.publish_version(resource["Properties"]["FunctionName"])
        version = LambdaVersion({"Version": function.version})
        version.physical_resource_id = function.function_arn
        return version

    LambdaVersion.create_from_cloudformation_json = publish


def _make_transactions_cheap() -> None:
    """Replace the deep copy of a whole table that precedes each transaction."""

    def share_items(table: Table, _: object) -> Table:
        saved = copy.copy(table)
        saved.items = copy.copy(table.items)
        saved.items.update((key, rows.copy()) for key, rows in table.items.items())
        return saved

    Table.__deepcopy__ = share_items

    update = DynamoDBBackend.update_item

    def update_a_copy(
        backend: DynamoDBBackend,
        table_name: str,
        key: dict[str, Json],
        *args: object,
        **options: object,
    ) -> Item:
        """Keep the shared item as it is. Every other write replaces its item."""
        table = backend.get_table(table_name)
        partition, sort = backend.get_keys_value(table, key)
        if item := table.get_item(partition, sort):
            table.items[partition][sort] = copy.deepcopy(item)
        return update(backend, table_name, key, *args, **options)

    DynamoDBBackend.update_item = update_a_copy

    # moto keeps every instance for its dashboard, which would come to gigabytes.
    for model in (Table, Item, StreamRecord):
        model.instances_tracked = deque(maxlen=0)
