"""The regular plural of a user's word, in the report's language. For any other, a spec gives both forms."""

import re

from bayesreport.text import language

# The first ending that matches is replaced. One that is replaced by itself does not change.
_SPANISH = (
    (r"([aeiouáéíóú])z$", r"\1ces"),
    *((f"{marked}([ns])$", rf"{plain}\1es") for marked, plain in zip("áéóú", "aeou", strict=True)),
    (r"ín$", "ines"),
    *((f"{plain}([^aeiou]+en)$", rf"{marked}\1es") for marked, plain in zip("áéíóú", "aeiou", strict=True)),
    (r"(^[^aeiou]*[aeiou]+s|ís|[aeiouáéíóú][dljnry]|ss)$", r"\1es"),
    (r"([sx])$", r"\1"),
    (r"$", "s"),
)
_FRENCH = ((r"([sxz])$", r"\1"), (r"(au|(?<!pn)eu)$", r"\1x"), (r"al$", "aux"), (r"$", "s"))
_RULES = {"es": _SPANISH, "fr": _FRENCH}
_PREPOSITION = re.compile(
    r" (?:de|del|a|al|en|con|sin|por|para|du|des|à|au|aux|avec|sans|par|pour|sur) | d['’]"
)
_WORD = re.compile(r"(?:(?<!\S)|(?<=\bnon-))(?!non?[ -])[^\W\d]+(?![^\s-])")


def plural(word: str) -> str:
    """In a language whose rules are not known, the word stays as it is."""
    code = language.current().code.partition("_")[0]
    if code == "en":
        return _english(word)

    def changed(found: re.Match[str]) -> str:
        # Initials and symbols, such as PCR and km, have no plural.
        if found[0].isupper() or not re.search("[aeiouyà-ü]", found[0], re.IGNORECASE):
            return found[0]
        rules = (rule for rule in _RULES.get(code, ()) if re.search(rule[0], found[0]))
        return next((re.sub(*rule, found[0], count=1) for rule in rules), found[0])

    # Adjectives agree with the noun, and what follows a preposition does not.
    head = _PREPOSITION.split(word)[0]
    return _WORD.sub(changed, head) + word[len(head) :]


def also_singular(count: float) -> bool:
    """Whether a count other than 1 takes the singular, as in the French "0 fuite" and "1,5 point"."""
    return language.current().code.partition("_")[0] == "fr" and abs(count) < 2


def _english(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    if word.endswith(("ss", "us", "x", "z", "ch", "sh")):
        return word + "es"
    # "356 passed out of 360" reads well as it is.
    is_participle = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
    return word if word.endswith("s") or is_participle else word + "s"
