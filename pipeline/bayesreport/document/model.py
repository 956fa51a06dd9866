"""A report as every format receives it. Words are `Prose` or plain text, and all is numbered."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from bayesreport.compute.verdicts import JudgedClaim, Verdict
from bayesreport.contract.blocks import Table
from bayesreport.document.images import Image
from bayesreport.document.prose import Prose
from bayesreport.graphics.figures import Picture


@dataclass(frozen=True)
class Paragraphs:
    """A `warning` tells the reader not to rely on what follows. What is `typed` is the author's own."""

    kind: ClassVar[str] = "paragraphs"
    prose: Prose
    warning: bool = False
    typed: bool = False


@dataclass(frozen=True)
class Subheading:
    kind: ClassVar[str] = "subheading"
    number: str
    anchor: str
    text: str


@dataclass(frozen=True)
class Equation:
    kind: ClassVar[str] = "equation"
    number: str
    anchor: str
    latex: str
    guarded: Callable[..., Any]
    """`guarded(work, *arguments)` calls work on it, so that a failure names its plugin."""


@dataclass(frozen=True)
class Tabulation:
    """`label` is such as "Table 2". `document.cells` prints the raw cells of the `table`."""

    kind: ClassVar[str] = "table"
    number: str
    anchor: str
    label: str
    caption: Prose
    table: Table


@dataclass(frozen=True)
class Plot:
    """The `picture` gives SVG or PNG, and is drawn when it is first asked for."""

    kind: ClassVar[str] = "figure"
    number: str
    anchor: str
    label: str
    caption: Prose
    alt: str
    picture: Picture
    guarded: Callable[..., Any]


Item = Paragraphs | Subheading | Equation | Tabulation | Plot


@dataclass(frozen=True)
class Section:
    number: str
    anchor: str
    title: str
    items: Sequence[Item]


@dataclass(frozen=True)
class Summary:
    """What page one says of a section: the `answer`, and then the `paragraphs`.

    Those hold its own `sentences` and the ones of its `caveats`, the analyses that study it.
    It is `doubted` if a failed check keeps the section's own estimates off page one.
    """

    section: Section
    answer: Prose | None
    paragraphs: Sequence[Prose]
    verdict: Verdict | None
    doubted: bool
    sentences: Sequence[Prose]
    verdicts: Sequence[JudgedClaim]
    claim_holds: bool | None
    caveats: Sequence["Summary"]


@dataclass(frozen=True)
class MethodNotes:
    """The methods of one plugin, from the first `section` that uses it on."""

    section: Section
    title: str
    notes: Sequence[tuple[str, Prose]]
    equations: Sequence[Equation]


@dataclass(frozen=True)
class Guideline:
    step: str
    topic: str
    covered: bool
    remark: str


@dataclass(frozen=True)
class Appendix:
    """`record` says what the report was made from. `closing` puts the `guidelines` as items."""

    title: str
    methods: Sequence[MethodNotes]
    record_title: str
    record: Sequence[tuple[str, Prose]]
    guidelines: Sequence[Guideline]
    closing: Sequence[Item]


@dataclass(frozen=True)
class Reference:
    """A work that the report cites. Its citations are links to `#ANCHOR`."""

    anchor: str
    entry: Prose
    cited_on_page_one: bool


@dataclass(frozen=True)
class IndexRow:
    """One report of a `for_each` table. `links` maps a format to a relative address.

    `cells` stand under the document's `index_headings`, after the name.
    """

    name: str
    built: bool
    findings: Sequence[str]
    claim_holds: bool | None
    verdict: Verdict | None
    links: Mapping[str, str]
    cells: Sequence[str]


@dataclass(frozen=True)
class Document:
    """Page one is the title, the `conclusions`, the `notices`, the author's `summary` and what is `leading`.

    Those are among the items of their sections too. `index_address`, with a format's suffix, leads from
    one report of many to their index.
    """

    title: str
    subtitle: str | None
    author: str | None
    date: str | None
    language: str
    paper: str
    accent: str
    logo: Image | None
    conclusions: Sequence[Summary]
    notices: Sequence[Prose]
    summary: Prose | None
    leading: Sequence[Tabulation | Plot]
    sections: Sequence[Section]
    references: Sequence[Reference]
    appendix: Appendix
    index: Sequence[IndexRow]
    index_headings: Sequence[str]
    index_address: str | None

    def _items(self) -> Iterator[Item]:
        return (item for section in self.sections for item in section.items)

    @property
    def plots(self) -> list[Plot]:
        return [item for item in self._items() if isinstance(item, Plot)]

    @property
    def key_plot(self) -> Plot | None:
        return next((item for item in self.leading if isinstance(item, Plot)), None)

    def rest_of(self, section: Section) -> list[Item]:
        """The items of a section that page one has not taken."""
        return [item for item in section.items if not any(item is each for each in self.leading)]

    @property
    def is_long(self) -> bool:
        """Whether it runs to about eight pages or more."""
        return sum(1 for _ in self._items()) > 65
