"""The JSON Schema of a spec, with the keys of every plugin that loads."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from bayesreport.base.errors import PluginError
from bayesreport.spec.model import CommonKeys, ReportKeys
from bayesreport.spec.registry import Registry


def spec_schema(registry: Registry) -> tuple[dict[str, Any], list[PluginError]]:
    """The schema, and why any plugin is not in it."""
    analyses, failures = registry.load_all()
    models: list[type[BaseModel]] = [ReportKeys, CommonKeys, *(analysis.params for analysis in analyses)]
    references, shared = models_json_schema([(model, "validation") for model in models])
    definitions = shared["$defs"]

    def own(model: type[BaseModel]) -> dict[str, Any]:
        return dict(definitions[references[model, "validation"]["$ref"].rpartition("/")[2]])

    for name, model in definitions.items():
        if name not in ("ReportKeys", "CommonKeys") and "properties" in model:
            model["properties"] = {key: _or_look_up(value) for key, value in model["properties"].items()}
    common = own(CommonKeys)
    cases = []
    for analysis in analyses:
        keys = own(analysis.params)
        keys["properties"] = {**dict.fromkeys(common["properties"], True), **keys["properties"]}
        cases.append(
            {"if": {"properties": {"plugin": {"const": analysis.name}}, "required": ["plugin"]}, "then": keys}
        )
    common["properties"]["plugin"]["enum"] = registry.names()
    report = own(ReportKeys)
    report["properties"]["analyses"]["items"] = {**common, "additionalProperties": True, "allOf": cases}
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "bayesreport spec"}
    used = {name: model for name, model in definitions.items() if name not in ("ReportKeys", "CommonKeys")}
    return {**report, **header, "$defs": used}, failures


def _or_look_up(schema: dict[str, Any]) -> dict[str, Any]:
    described = {key: schema[key] for key in ("description",) if key in schema}
    return {**described, "anyOf": [schema, {"type": "string", "pattern": r"\{\{.+\}\}"}]}
