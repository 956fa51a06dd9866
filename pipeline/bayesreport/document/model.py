"""A report as templates see it: everything numbered, and every piece of text safe HTML or plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from markupsafe import Markup

from bayesreport.compute.verdicts import JudgedClaim


@dataclass(frozen=True)
class Paragraphs:
    kind: ClassVar[str] = "paragraphs"
    html: Markup


@dataclass(frozen=True)
class Subheading:
    kind: ClassVar[str] = "subheading"
    number: str
    anchor: str
    text: str


@dataclass(frozen=True)
class Equation:
    """`html` is called last of all, so that another process can typeset it in the meantime."""

    kind: ClassVar[str] = "equation"
    number: str
    anchor: str
    html: Callable[[], Markup]


@dataclass(frozen=True)
class Grid:
    """As many columns of a table as fit the page, formatted. `widths` are in ems, padding included."""

    headings: Sequence[str]
    numeric: Sequence[bool]
    rows: Sequence[Sequence[str]]
    dense: bool
    widths: Sequence[float]


@dataclass(frozen=True)
class Tabulation:
    kind: ClassVar[str] = "table"
    number: str
    anchor: str
    caption: Markup
    grids: Sequence[Grid]
    total_rows: int


@dataclass(frozen=True)
class Plot:
    """`svg` draws on first use, so that a PDF can be laid out in the meantime. The size is in points."""

    kind: ClassVar[str] = "figure"
    number: str
    anchor: str
    caption: Markup
    alt: str
    width: float
    height: float
    svg: Callable[[], str]


Item = Paragraphs | Subheading | Equation | Tabulation | Plot


@dataclass(frozen=True)
class Section:
    number: str
    anchor: str
    title: str
    items: Sequence[Item]


@dataclass(frozen=True)
class Conclusion:
    """What page one says of a section. `caveats` are the conclusions of analyses that study this one."""

    section: Section
    sentences: Sequence[Markup]
    verdicts: Sequence[JudgedClaim]
    claim_holds: bool | None
    caveats: list["Conclusion"] = field(default_factory=list)


@dataclass(frozen=True)
class MethodNotes:
    section: Section
    notes: Sequence[tuple[str, Markup]]


@dataclass(frozen=True)
class Guideline:
    step: str
    topic: str
    covered: bool
    remark: str


@dataclass(frozen=True)
class Appendix:
    methods: Sequence[MethodNotes]
    record: Sequence[tuple[str, Markup]]
    guidelines: Sequence[Guideline]


@dataclass(frozen=True)
class IndexRow:
    """One report of a `for_each` table. `links` maps a format to a relative address."""

    name: str
    built: bool
    findings: Sequence[str]
    claim_holds: bool | None
    links: dict[str, str]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str | None
    author: str | None
    date: str | None
    paper: str
    accent: str
    logo: str | None
    summary: Markup | None
    conclusions: Sequence[Conclusion]
    sections: Sequence[Section]
    appendix: Appendix
    index: Sequence[IndexRow]

    @property
    def plots(self) -> list[Plot]:
        return [item for section in self.sections for item in section.items if isinstance(item, Plot)]

    @property
    def key_plot(self) -> Plot | None:
        """The first figure, if it fits on one page with the findings."""
        said = [
            *self.conclusions,
            *(caveat for conclusion in self.conclusions for caveat in conclusion.caveats),
        ]
        characters = len((self.summary or Markup()).striptags()) + sum(
            100 + sum(map(len, conclusion.sentences)) + 150 * len(conclusion.verdicts) for conclusion in said
        )
        return next((plot for plot in self.plots[:1] if plot.height + characters / 6 < 430), None)

    @property
    def table_count(self) -> int:
        return sum(isinstance(item, Tabulation) for section in self.sections for item in section.items)

    @property
    def is_long(self) -> bool:
        """Whether it runs to about eight pages or more."""
        return sum(len(section.items) for section in self.sections) > 55
