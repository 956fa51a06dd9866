"""Results as they are stored: strict JSON, and the inputs as files that people can open."""

import json
import math
from collections.abc import Mapping
from typing import Any

from bayesreport.base.carried import OVERRIDES, SPEC
from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.contract.blocks import Table
from bayesreport.text.language import speaking

FORMAT = 1


def inputs(provenance: Mapping[str, Any]) -> dict[str, bytes]:
    texts = {
        SPEC: provenance["spec"]["text"],
        OVERRIDES: "".join(f"{line}\n" for line in provenance["overrides"]),
    }
    return {name: text.encode() for name, text in texts.items() if text}


def as_data(results: Results) -> dict[str, Any]:
    data = {
        "format": FORMAT,
        "title": results.title,
        "notices": [str(notice) for notice in results.notices],
        "provenance": results.provenance,
        "analyses": {name: _analysis(analysis) for name, analysis in results.analyses.items()},
    }
    if results.reports:
        data["reports"] = {
            name: {
                "built": outcome.built,
                "verdict": outcome.verdict,
                "claim_holds": outcome.claim_holds,
                "findings": outcome.findings,
            }
            for name, outcome in results.reports.items()
        }
    return data


def _analysis(analysis: AnalysisResult) -> dict[str, Any]:
    return {
        "plugin": analysis.plugin,
        "title": analysis.title,
        "findings": analysis.findings,
        "verdict": analysis.verdict,
        "claim_holds": analysis.claim_holds,
        "checks": [
            {"name": check.name, "passed": bool(check.passed), "sentence": str(check.sentence)}
            for check in analysis.checks
        ],
        "claims": [
            {key: getattr(claim, key) for key in ("claim", "value", "holds", "verdict", "sentence")}
            for claim in analysis.verdicts
        ],
        "values": analysis.values,
        "tables": [_table(table) for table in analysis.tables.values()],
    }


def _table(table: Table) -> dict[str, Any]:
    return {
        "name": table.name,
        "caption": str(table.caption),
        "columns": [str(column.heading) for column in table.columns],
        "rows": table.plain_rows(),
    }


def _spell_infinities(data: Any) -> Any:
    if type(data) is dict:
        return {key: _spell_infinities(value) for key, value in data.items()}
    if type(data) is list:
        return [_spell_infinities(item) for item in data]
    if type(data) is float and math.isinf(data):
        return "Infinity" if data > 0 else "-Infinity"
    return data


def as_json(results: Results) -> bytes:
    with speaking(results.language):
        data = as_data(results)
    try:
        text = json.dumps(data, ensure_ascii=False, allow_nan=False)
    except ValueError:
        # Infinities are rare, and the walk that finds them costs more than all the rest.
        text = json.dumps(_spell_infinities(data), ensure_ascii=False, allow_nan=False)
    return text.encode() + b"\n"
