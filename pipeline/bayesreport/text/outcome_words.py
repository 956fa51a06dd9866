"""The words in which outcomes are usually recorded. They only ever spare a spec the key `failure`."""

import re
import unicodedata


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FOR = _words(
    "1 true yes y pass passed p ok success successful s good correct right accept accepted go "
    "conforming win won hit alive survived present positive pos + ✓ ✔ ✅ h heads head si oui ja sim "
    "tak да 是 はい 合格 wahr vrai verdadero exito aprobado reussi succes conforme bestanden gut io "
    "годен"
)
_AGAINST = _words(
    "0 false no n fail failed failure f nok ng ko bad incorrect wrong reject rejected nogo "
    "nonconforming defect defective faulty broken loss lose lost miss dead died absent negative neg "
    "x × ✗ ✘ ❌ tails tail non nein nee nao nie нет 否 いいえ 不合格 falsch faux falso fallo fracaso "
    "rechazado echec durchgefallen schlecht nio брак"
)
_NO_VALUE = _words(
    "null none nil na nan nd nt missing unknown blank empty void undefined pending tbd tbc skip "
    "skipped untested nottested notdone notapplicable notavailable notrecorded nodata invalid "
    "inconclusive"
)
_NEGATIONS = (
    "not",
    "didnot",
    "non",
    "no",
    "n",
    "un",
    "in",
    "im",
    "ab",
    "dis",
    "nicht",
    "pas",
    "nie",
    "не",
    "不",
    "未",
)


def bare(label: str) -> str:
    """A label without case, accents, spaces or punctuation, unless that is all it has."""
    letters = re.sub(r"[\u0300-\u036f\ufe0f]", "", unicodedata.normalize("NFD", label.casefold()))
    return unicodedata.normalize("NFC", re.sub(r"[^\w+]|_", "", letters) or letters)


def side(label: str) -> int:
    """1 for a word such as "pass", -1 for one such as "fail", and 0 for any other."""
    word = bare(label)
    if word in _FOR or word in _AGAINST:
        return 1 if word in _FOR else -1
    stems = (word.removeprefix(negation) for negation in _NEGATIONS)
    return next((-side(stem) for stem in stems if len(stem) > 1 and (stem in _FOR or stem in _AGAINST)), 0)


def says_no_value(label: str) -> bool:
    return bare(label) in _NO_VALUE or not (re.search(r"\w", label) or side(label))


def negates(label: str, other: str) -> bool:
    """Whether one label is the other with "not", "non" or "un" before it."""
    shorter, longer = sorted((bare(label), bare(other)), key=len)
    return any(longer == negation + shorter for negation in _NEGATIONS)


def is_outcome_word(label: str) -> bool:
    """Such as "fail" or "not sealed". A single letter may be anything."""
    return (bool(side(label)) and len(bare(label)) > 1) or label.casefold().startswith(
        ("not ", "non-", "no ")
    )
