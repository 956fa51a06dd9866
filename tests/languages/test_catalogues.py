import re
from io import BytesIO

import pytest
from babel.messages.pofile import read_po

# Slots with their kinds, references, formulas and code.
MARKS = re.compile(r"\{[^{}]*\}|@[\w-]*\w|\$[^$]*\$|`[^`]*`")


@pytest.fixture
def catalogues(messages, language):
    return {folder: read_po(BytesIO((folder / f"{language}.po").read_bytes())) for folder in messages}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def entries(catalogues):
    return [entry for catalogue in catalogues.values() for entry in catalogue if entry.id]


def test_no_message_is_missing_empty_or_stale(messages, catalogues):
    """`bayesreport new catalogue` brings a file up to date: see docs/languages.md."""
    for folder, catalogue in catalogues.items():
        translated = {each.id for each in catalogue if each.id and all(forms(each.string)) and not each.fuzzy}
        missing = messages[folder].keys() - translated
        stale = {each.id for each in catalogue if each.id} - messages[folder].keys()
        assert (missing, stale) == (set(), set()), folder


def test_a_translation_has_the_slots_references_and_emphasis_of_its_message(catalogues):
    def marks(text):
        return set(MARKS.findall(text)), text.count("**")

    for entry in entries(catalogues):
        english = forms(entry.id)
        for index, form in enumerate(forms(entry.string)):
            # A singular may need the number that "one" spells out: in French it serves for 0 too.
            assert not form or marks(form) in map(marks, english[min(index, len(english) - 1) :])


def test_a_message_has_one_translation_in_all_catalogues(catalogues):
    """They are chained, so the first that has a message speaks for the others."""
    first = {}
    for entry in entries(catalogues):
        assert first.setdefault(entry.id, entry.string) == entry.string


def test_the_plural_rule_is_stated_once_for_the_language(catalogues):
    assert len({catalogue.plural_forms for catalogue in catalogues.values()}) == 1


def test_no_translation_has_a_decimal_point_or_straight_quotes(catalogues):
    for entry in entries(catalogues):
        assert not re.search(r'\d\.\d|"', MARKS.sub("", " ".join(forms(entry.string))))
