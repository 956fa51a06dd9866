"""A pseudo-language spells every message in Cyrillic. What is left in Latin letters has bypassed it."""

import re
import string
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
import yaml
from babel.messages import Catalog
from babel.messages.pofile import write_po

import bayesreport
from bayesreport.spec.registry import Registry
from bayesreport.spec.schema import spec_schema

PROSE = {"title", "subtitle", "text", "summary", "rationale", "answer", "words", "accept"}
LETTERS = "абцдефгхийклмнопярстувшжыз"
CYRILLIC = str.maketrans(string.ascii_letters, LETTERS + LETTERS.upper())
UNTRANSLATED = re.compile(r"[A-Za-z]{2,}|\d+\.\d+")
# Versions, hashes, addresses, the names of files, and the numbers of subsections.
IN_ANY_LANGUAGE = re.compile(
    r"(bayesreport|python|numpy|scipy) \d[\w.]*|SHA-256|\b[0-9a-f]{8,}\b|https://\S+"
    r"|[\w./-]+\.(yaml|json|csv|md|py)\b|^\s*\d+\.\d(?=$| ?[А-ЯA-Z])"
)
PLUGIN = """\
from pathlib import Path
import bayesreport as br

@br.hookimpl
def bayesreport_analysis():
    return br.Analysis("pseudo", br.Params, lambda keys, context: br.Result({}, list), example="")

@br.hookimpl
def bayesreport_catalogues():
    return Path(__file__).parent
"""


def spelt(text):
    parts = re.split(r"(\{[^{}]*\}|@[\w-]+|\$[^$]*\$|`[^`]*`)", text)
    parts[::2] = (re.sub(r"(?<=\d)\.(?=\d)", ",", part).translate(CYRILLIC) for part in parts[::2])
    return "".join(parts)


@pytest.fixture(scope="module")
def pseudo(messages, tmp_path_factory):
    """A folder with a plugin that brings the pseudo-language, under the code of Bulgarian."""
    folder, catalogue = tmp_path_factory.mktemp("pseudo"), Catalog("bg")
    for found in messages.values():
        for message in found:
            catalogue.add(message, spelt(message) if isinstance(message, str) else tuple(map(spelt, message)))
    with (folder / "bg.po").open("wb") as file:
        write_po(file, catalogue)
    (folder / "pseudo.py").write_text(PLUGIN)
    return folder


class Page(HTMLParser):
    """What a reader sees or hears, in figures too."""

    def __init__(self, html):
        super().__init__()
        self.texts, self._hidden = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        is_formula = "math" in f"{attributes.get('class')} {attributes.get('role')}"
        if tag in ("style", "script", "code", "math") or is_formula or tag in self._hidden:
            self._hidden.append(tag)
        elif not self._hidden:
            self.texts += filter(None, map(attributes.get, ("alt", "aria-label", "title")))

    def handle_endtag(self, tag):
        if tag in self._hidden[-1:]:
            self._hidden.pop()

    def handle_data(self, text):
        if not self._hidden:
            self.texts.append(text)


def texts_of(file):
    if file.suffix == ".html":
        return Page(file.read_text("utf-8")).texts
    if file.suffix == ".md":
        return re.sub(r"`+[^`]*`+|\$[^$]*\$|</?\w+>|&\w+;|\\", "", file.read_text("utf-8")).splitlines()
    with zipfile.ZipFile(file) as package:
        parts = (
            name for name in package.namelist() if re.match(r"word/(document|header|foot)\w*\.xml", name)
        )
        xml = "".join(package.read(name).decode() for name in parts)
    xml = re.sub(r'<w:rStyle w:val="\w*Code\w*"/>.*?</w:r>|<w:pStyle w:val="\w*Code\w*"/>.*?</w:p>', "", xml)
    paragraphs = ("".join(re.findall(r"<w:t(?: [^>]*)?>([^<]*)", each)) for each in xml.split("</w:p>"))
    return [re.sub(r"&\w+;", " ", text) for text in (*paragraphs, *re.findall(r' descr="([^"]*)"', xml))]


def formulas(results):
    for block in (block for analysis in results.analyses.values() for block in analysis.blocks):
        for formula in block.formulas if isinstance(block, bayesreport.Methods) else [block]:
            if isinstance(formula, bayesreport.Formula):
                yield formula.latex


def in_pseudo(node, is_prose=False):
    """The author's prose is respelt too, since its words would excuse the same words of ours."""
    if isinstance(node, dict):
        return {key: in_pseudo(value, is_prose or key in PROSE) for key, value in node.items()}
    if isinstance(node, list):
        return [in_pseudo(value, is_prose) for value in node]
    return spelt(node) if is_prose and isinstance(node, str) else node


def typed(node, our_keys):
    """The names in a spec, and what its files hold."""
    if isinstance(node, dict):
        for key, value in node.items():
            if key in ("file", "bibliography"):
                yield Path(value).read_text("utf-8")
            if key not in our_keys:
                yield re.sub(r"\d\.\d", "", str(key))
            if key not in ("claim", "track", "vary"):
                yield from typed(value, our_keys)
    elif isinstance(node, list):
        for value in node:
            yield from typed(value, our_keys)
    elif isinstance(node, str):
        yield re.sub(r"\{\{.*?\}\}", "", node)


@pytest.fixture(scope="module")
def our_keys():
    def names(node):
        if isinstance(node, dict):
            yield from node.get("properties", ())
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            yield from names(child)

    return set(names(spec_schema(Registry())[0]))


@pytest.fixture
def bypasses(pseudo, our_keys, tmp_path):
    """Builds a spec, and gives each word or decimal point that the user did not type, with its sentence."""

    def find(spec, formats):
        keys = in_pseudo(yaml.safe_load(spec.read_text("utf-8"))) | {"language": "bg"}
        keys["analyses"].append({"id": "pseudo", "plugin": "pseudo", "title": "я"})
        results = bayesreport.build(keys, tmp_path, formats=formats, plugins_dir=pseudo, jobs=1)
        excused = {word.lower() for text in typed(keys, our_keys) for word in re.findall("[A-Za-z]+", text)}
        texts = [text for end in formats for file in tmp_path.rglob(f"*.{end}") for text in texts_of(file)]
        texts += re.findall(r"\\text\{(.*?)\}", " ".join(formulas(results)))
        assert any(spelt("Findings") in text for text in texts)
        found = (
            (word, text) for text in texts for word in UNTRANSLATED.findall(IN_ANY_LANGUAGE.sub("", text))
        )
        return {f"{word}: {text}" for word, text in found if word.lower() not in excused}

    return find


@pytest.mark.slow
def test_no_text_of_an_example_bypasses_the_catalogues(example, bypasses, monkeypatch):
    monkeypatch.chdir(example.parent)
    in_word = example.stem in ("coin", "lots", "taste-test")
    assert not (found := bypasses(example, ("html", "md", "docx") if in_word else ("html", "md"))), "\n".join(
        found
    )


@pytest.mark.slow
def test_no_text_of_a_failed_check_bypasses_the_catalogues(trouble, troubled_data, bypasses, monkeypatch):
    monkeypatch.chdir(troubled_data)
    assert not (found := bypasses(trouble, ("html", "md"))), "\n".join(found)
