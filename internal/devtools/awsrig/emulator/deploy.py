"""Applies AWS's own SAM transform to the template, and creates the stack in moto."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import boto3
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse

type Template = dict[str, Any]

CODE_BUCKET = "code"
NO_VALUE = {"Ref": "AWS::NoValue"}


class _NoManagedPolicies:
    def load(self) -> dict[str, str]:
        return {}


def transformed(path: Path, parameters: dict[str, str]) -> Template:
    """Return the plain CloudFormation that a packaged template turns into."""
    template = yaml_parse(path.read_text())
    template["Globals"]["Function"]["CodeUri"] = f"s3://{CODE_BUCKET}/function.zip"
    definitions = {}
    for name, resource in template["Resources"].items():
        properties = resource.get("Properties", {})
        if "DefinitionUri" in properties:
            definitions[name] = (path.parent / properties["DefinitionUri"]).read_text()
            properties["DefinitionUri"] = f"s3://{CODE_BUCKET}/{name}"
    result = transform(template, dict(parameters), _NoManagedPolicies())
    for name, text in definitions.items():  # moto reads only inline definitions
        properties = result["Resources"][name]["Properties"]
        del properties["DefinitionS3Location"]
        for key, value in properties.pop("DefinitionSubstitutions").items():
            text = text.replace("${" + key + "}", "${" + value["Ref"] + "}")
        properties["DefinitionString"] = {"Fn::Sub": text}
    return result


def decided(template: Template, parameters: dict[str, str]) -> Template:
    """Apply the template's conditions, as moto does only in some places."""
    defaults = {name: str(p["Default"]) for name, p in template["Parameters"].items()}

    def evaluate(node: object) -> object:
        match node:
            case {"Fn::Not": [inner]}:
                return not evaluate(inner)
            case {"Fn::Equals": [left, right]}:
                return evaluate(left) == evaluate(right)
            case {"Ref": name} | {"Fn::Join": [_, {"Ref": name}]}:
                return parameters.get(name, defaults[name])
        return node

    holds = {name: evaluate(c) for name, c in template["Conditions"].items()}

    def resolve(node: object) -> object:
        match node:
            case {"Fn::If": [name, yes, no]}:
                return resolve(yes if holds[name] else no)
            case {"Condition": str(name)} if not holds[name]:
                return NO_VALUE
            case dict():
                members = ((key, resolve(value)) for key, value in node.items())
                return {key: value for key, value in members if value != NO_VALUE}
            case list():
                return [item for item in map(resolve, node) if item != NO_VALUE]
        return node

    parts = ("Resources", "Outputs")
    return template | {part: resolve(template[part]) for part in parts}


def deploy(template: Template, stack: str, parameters: dict[str, str]) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("bootstrap", "The rig runs the real binary.")
    s3 = boto3.client("s3")
    s3.create_bucket(Bucket=CODE_BUCKET)
    s3.put_object(Bucket=CODE_BUCKET, Key="function.zip", Body=archive.getvalue())
    for resource in template["Resources"].values():
        properties = resource.get("Properties", {})
        if properties.pop("PackageType", None) == "Image":  # moto deploys only archives
            code = {"S3Bucket": CODE_BUCKET, "S3Key": "function.zip"}
            properties.update(Code=code, Handler="bootstrap", Runtime="provided.al2023")
    boto3.client("cloudformation").create_stack(
        StackName=stack,
        TemplateBody=json.dumps(template),
        Parameters=[
            {"ParameterKey": key, "ParameterValue": value}
            for key, value in parameters.items()
        ],
        Capabilities=["CAPABILITY_IAM"],
    )


def create_named(template: Template, variables: dict[str, str]) -> None:
    """Create the table, bucket and key that an env file for sam local names."""
    table = template["Resources"]["Table"]["Properties"]
    shape = ("AttributeDefinitions", "KeySchema", "BillingMode")
    boto3.client("dynamodb").create_table(
        TableName=variables["ASSAY_TABLE"], **{key: table[key] for key in shape}
    )
    boto3.client("s3").create_bucket(Bucket=variables["ASSAY_BUCKET"])
    kms = boto3.client("kms")
    key = kms.create_key()["KeyMetadata"]["KeyId"]
    kms.create_alias(AliasName=variables["ASSAY_SEAL_KEY"], TargetKeyId=key)
