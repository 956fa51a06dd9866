"""The language of the report being made, and the catalogues that put messages into it."""

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Language:
    """`locale` names the rules for numbers and lists."""

    code: str = "en"
    locale: str = "en_GB"
    translations: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)

    @classmethod
    def load(cls, code: str, folders: Iterable[Path]) -> "Language":
        """The language with the messages of each folder's `CODE.po`. Those that none has stay English."""
        translations = gettext.NullTranslations()
        for file in (folder / f"{code}.po" for folder in folders):
            if file.is_file():
                translations.add_fallback(_compiled(file))
        return cls(code, cls.locale if code == cls.code else code, translations)


def _compiled(file: Path) -> gettext.GNUTranslations:
    from io import BytesIO

    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(file.read_bytes()), file.stem))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


_ENGLISH = Language()
_current = ContextVar("language", default=_ENGLISH)


def current() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Within the block, and in this thread alone, text comes out in that language."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)
