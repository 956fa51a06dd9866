"""The keys that belong to the core: those of a report, and those that every analysis has."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from bayesreport.base import limits
from bayesreport.contract.params import Name, Params
from bayesreport.contract.table_keys import TableSource
from bayesreport.text.messages import message


def _colour(text: str) -> str:
    if not re.fullmatch(r"#?(?:[0-9a-fA-F]{3}){1,2}", text):
        raise ValueError("must be a colour such as '#0b5394', in quotes")
    return "#" + text.removeprefix("#")


def _identifier(text: str) -> str:
    if not re.fullmatch(r"\w(?:[\w .-]{0,98}\w)?", text):
        raise ValueError("must be up to 100 letters and digits, with - _ . or spaces between them")
    return text


def slug(identifier: str) -> str:
    """An ID as it stands in a reference, such as `@sec-ID`."""
    return re.sub(r"[ .-]+", "-", identifier)


def _paper(value: Any) -> Any:
    return {"a4": "A4", "letter": "letter"}.get(value.casefold(), value) if isinstance(value, str) else value


class ForEach(TableSource):
    column_keys = ("name",)

    name: Name = Field(description="The column that names each report.")
    title: Name | None = Field(default=None, description="The title of the index.")


class ReportKeys(Params):
    title: Name = Field(description="The title of the report.")
    subtitle: Name | None = Field(default=None, description="A line under the title.")
    author: Name | list[Name] | None = Field(default=None, description="Who signs the report.")
    date: Name | None = Field(
        default=None, description="Printed as typed. A report has no date unless given one."
    )
    language: str = Field(default="en", description="Of all generated text: en, es or fr.")
    summary: str | None = Field(default=None, description="Markdown for page one, with live values.")
    paper: Annotated[Literal["A4", "letter"], BeforeValidator(_paper)] = Field(
        default="A4", description="Page size."
    )
    logo: str | None = Field(default=None, description="An image file for page one.")
    accent: Annotated[str, AfterValidator(_colour)] = Field(
        default="#14507a", description="Colour of the headings."
    )
    template: Name = Field(
        default="default", description="default, brief, or a template in the --templates folder."
    )
    bibliography: str | None = Field(default=None, description="A BibTeX file, for citations such as [@key].")
    plan: str | None = Field(default=None, description="An earlier report that these analyses must follow.")
    for_each: ForEach | None = Field(default=None, description="A table: one report for each of its rows.")
    analyses: list[Any] = Field(min_length=1, max_length=limits.ANALYSES, description="What to compute.")


class Answers(Params):
    holds: Name | None = Field(default=None, description="Heads page one if the claim holds.")
    fails: Name | None = Field(default=None, description="Heads page one if it fails.")


CORE_CHECKS = {
    "plan": message("The plan"),
    "inputs": message("Values from other analyses"),
    "simulation_error": message("Simulation error"),
}
"""The title of each check that any analysis may have."""


class CommonKeys(Params):
    id: Annotated[Name, AfterValidator(_identifier)] = Field(description="A name, unique in the spec.")
    plugin: str = Field(description="The kind of analysis.")
    title: Name | None = Field(default=None, description="The heading of its section.")
    text: str | None = Field(default=None, description="Markdown that opens its section, with live values.")
    claim: str | list[str] | None = Field(
        default=None, description="PATH OP CONSTANT, or a list of such claims."
    )
    rationale: str | None = Field(default=None, description="Markdown for the appendix: why this prior.")
    answer: Answers | None = Field(default=None, description="What the verdict means, in your words.")
    accept: dict[str, Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]] = Field(
        default={}, description="Failed checks to overrule, each with the reason."
    )
