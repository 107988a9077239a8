"""Reads back from a deployed stack what the rig must play itself.

moto serves no HTTP API, fires no trigger and enforces no role.
"""

import ast
import json
import re
from dataclasses import dataclass
from typing import Any

import boto3
from deploy import Template


@dataclass
class Statement:
    actions: list[str]
    resources: list[str]
    condition: dict[str, dict[str, list[str]]]


@dataclass
class Function:
    name: str
    timeout: int
    memory: int
    per_tenant: bool
    env: dict[str, str]
    grants: list[Statement]


@dataclass
class Trigger:
    function: str
    rule: str  # a route key, a schedule expression or a stream's filter


@dataclass
class Stack:
    outputs: dict[str, str]
    functions: dict[str, Function]
    state_machine_grants: list[Statement]
    routes: list[Trigger]
    schedules: list[Trigger]
    streams: list[Trigger]


def describe(template: Template, stack: str) -> Stack:
    cloudformation = boto3.client("cloudformation")
    created = cloudformation.describe_stacks(StackName=stack)["Stacks"][0]
    outputs = {o["OutputKey"]: o.get("OutputValue", "") for o in created["Outputs"]}
    listed = cloudformation.list_stack_resources(StackName=stack)
    physical = {
        r["LogicalResourceId"]: r["PhysicalResourceId"]
        for r in listed["StackResourceSummaries"]
    }

    def of_type(kind: str) -> dict[str, dict[str, Any]]:
        resources = template["Resources"].items()
        return {n: r["Properties"] for n, r in resources if r["Type"] == kind}

    def grants(resource: dict[str, Any]) -> list[Statement]:
        role = (resource.get("Role") or resource["RoleArn"])["Fn::GetAtt"][0]
        attached = of_type("AWS::IAM::Role")[role].get("ManagedPolicyArns", [])
        # The others are AWS's own, for logs and VPCs.
        own = [physical[p["Ref"]] for p in attached if isinstance(p, dict)]
        return _grants(physical[role], own)

    (machine,) = of_type("AWS::StepFunctions::StateMachine").values()
    return Stack(
        outputs=outputs,
        functions={
            name: _function(physical[name], "TenancyConfig" in each, grants(each))
            for name, each in of_type("AWS::Lambda::Function").items()
        },
        state_machine_grants=grants(machine),
        routes=[
            _route(path, method, operation)
            for api in of_type("AWS::ApiGatewayV2::Api").values()
            for path, methods in api["Body"]["paths"].items()
            for method, operation in methods.items()
        ],
        schedules=[
            Trigger(target["Arn"]["Fn::GetAtt"][0], rule["ScheduleExpression"])
            for rule in of_type("AWS::Events::Rule").values()
            for target in rule["Targets"]
        ],
        streams=[
            Trigger(mapping["FunctionName"]["Ref"], each["Pattern"])
            for mapping in of_type("AWS::Lambda::EventSourceMapping").values()
            for each in mapping["FilterCriteria"]["Filters"]
        ],
    )


def _route(path: str, method: str, operation: dict[str, Any]) -> Trigger:
    uri = json.dumps(operation["x-amazon-apigateway-integration"]["uri"])
    function = re.findall(r"\$\{(\w+)\.Arn\}", uri)[0]
    verb = "ANY" if method == "x-amazon-apigateway-any-method" else method.upper()
    return Trigger(function, path if path == "$default" else f"{verb} {path}")


def _function(name: str, per_tenant: bool, grants: list[Statement]) -> Function:
    found = boto3.client("lambda").get_function_configuration(FunctionName=name)
    env = {k: str(v) for k, v in found["Environment"]["Variables"].items()}
    timeout, memory = int(found["Timeout"]), int(found["MemorySize"])
    return Function(name, timeout, memory, per_tenant, env, grants)


def _grants(role: str, managed: list[str]) -> list[Statement]:
    iam = boto3.client("iam")
    documents = [
        iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"]
        for name in iam.list_role_policies(RoleName=role)["PolicyNames"]
    ]
    for arn in managed:
        version = iam.get_policy_version(PolicyArn=arn, VersionId="v1")
        documents.append(version["PolicyVersion"]["Document"])
    return [
        Statement(_many(s["Action"]), _many(s["Resource"]), s.get("Condition", {}))
        for document in documents
        for s in _parsed(document)["Statement"]
        if s["Effect"] == "Allow"
    ]


def _parsed(document: str | dict[str, Any]) -> dict[str, Any]:
    """moto returns a policy that CloudFormation made as the text of a Python value."""
    return ast.literal_eval(document) if isinstance(document, str) else document


def _many(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
