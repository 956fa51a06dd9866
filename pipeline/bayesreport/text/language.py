"""The language of the report being made, and the catalogues that put messages into it."""

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from bayesreport.base.errors import InputError, PluginError, did_you_mean

CATALOGUES = Path(__file__).parent / "catalogues"


@dataclass(frozen=True)
class Language:
    """`locale` is Babel's name for it. The marks are those of numbers, such as in 1,234.5%."""

    code: str = "en"
    locale: str = "en_GB"
    decimal_mark: str = "."
    group_mark: str = ","
    percent_sign: str = "%"
    translations: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)

    @classmethod
    def load(cls, code: str, folders: Iterable[Path]) -> "Language":
        """The language with the core's `CODE.po`, and that of each folder. Other messages stay English."""
        if code == cls.code:
            return cls()
        from babel import Locale, UnknownLocaleError, numbers

        files = [file for folder in (CATALOGUES, *folders) for file in sorted(folder.glob("*.po"))]
        known = [cls.code, *(file.stem for file in files)]
        if code not in known:
            raise InputError(f"there are no messages in {code!r}; {did_you_mean(code, known)}")
        translations = gettext.NullTranslations()
        try:
            locale = Locale.parse(code)
            for file in (file for file in files if file.stem == code):
                translations.add_fallback(_compiled(file))
        except (ValueError, UnknownLocaleError) as error:
            raise PluginError(f"the catalogues of {code!r} cannot be read: {error}") from None
        marks = numbers.get_decimal_symbol(locale), numbers.get_group_symbol(locale)
        return cls(code, code, *marks, locale.percent_formats[None].suffix[0] or "%", translations)


def _compiled(file: Path) -> gettext.GNUTranslations:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(file.read_bytes()), file.stem))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


ENGLISH = Language()
_current = ContextVar("language", default=ENGLISH)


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


def translated(template: str) -> str:
    return template and _current.get().translations.gettext(template)


def quotation_marks() -> tuple[str, ...]:
    """The opening and closing marks, and those within them. They are the ones that names are quoted with."""
    opening, closing = translated("“{name}”").split("{name}")
    return opening, closing, *("“”" if "«" in opening else "‘’")
