"""A claim's value beside its rule, in words."""

from bayesreport.compute.runs import AnalysisRun
from bayesreport.contract.checks import Repair
from bayesreport.contract.claims import Claim
from bayesreport.kit.wording import as_typed, capitalised, percent, quoted
from bayesreport.text.messages import Text, message
from bayesreport.text.numbers import Value, telling

_NEEDS = {
    ">": message("more than {threshold}"),
    ">=": message("at least {threshold}"),
    "<": message("less than {threshold}"),
    "<=": message("at most {threshold}"),
    "==": "{threshold}",
    "!=": message("anything but {threshold}"),
}


def against_rule(run: AnalysisRun, claim: Claim) -> tuple[Value, Text]:
    """The value and what the rule needs, on one scale, with digits that tell on which side the value is."""
    value = run.shown(claim.path)
    raw, kind, per = value.raw, value.kind, value.per
    threshold: str | Value = claim.constant
    if isinstance(raw, bool):
        return value, Text("{answer}", answer=claim.truth == (claim.operator == "=="))
    if claim.constant == "null":
        threshold = Value(None)
    elif isinstance(raw, str):
        value, threshold = Value(quoted(raw)), quoted(claim.constant)
    elif raw is not None and value.kind == "log10":
        threshold = Value(claim.threshold, "log10")
    elif raw is not None:
        if kind == "probability" and (claim.threshold >= 0.001 or claim.constant.endswith("%")):
            kind = "chance"
        elif kind != "chance" and not per and claim.constant.endswith("%"):
            kind = "percent"
        threshold = (percent if kind in ("percent", "chance") else as_typed)(claim.threshold)
        if per:
            threshold = per.after(as_typed(per.times(claim.threshold)))
        value = telling(Value(raw, kind, value.uncertainty, per=per), [claim.threshold])
    return value, Text(_NEEDS[claim.operator], threshold=threshold)


def rule_sentence(run: AnalysisRun, claim: Claim, repair: Repair | None = None) -> Text:
    value, needed = against_rule(run, claim)
    label = run.quantity(claim.path).label
    # Without this, "97.5%; the rule needs more than 97.5%" would look like a fault of rounding.
    is_tied = type(value.raw) is float and claim.operator in "<>" and claim.is_tied(value.raw)
    slots = {
        "value": Text("exactly {value}", value=value) if is_tied else value,
        "needed": needed,
        "repair": repair and repair.name,
    }
    if isinstance(value.raw, bool):
        if repair:
            return Text("{repair}, as to {label}: {value}; the rule needs {needed}.", label=label, **slots)
        return Text("{label}: {value}; the rule needs {needed}.", label=capitalised(label), **slots)
    if repair:
        return Text("{repair}, the {label} is {value}; the rule needs {needed}.", label=label, **slots)
    return Text("The {label} is {value}; the rule needs {needed}.", label=label, **slots)
