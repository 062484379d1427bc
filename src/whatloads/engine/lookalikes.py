"""Sees through characters that only look like plain ones, or that cannot be seen at all."""

import re
import unicodedata

_LATIN_TWINS = dict(
    zip(
        # Cyrillic capitals and small letters, then Greek ones, then the dotless i.
        "\u0410\u0412\u0421\u0415\u041d\u0406\u0408\u041a\u041c\u041e\u0420\u0405\u0422\u0425\u0423"
        "\u0430\u0441\u0501\u0435\u04bb\u0456\u0458\u043a\u04cf\u043c\u043e\u0440\u0455\u0445\u0443"
        "\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7\u03a5\u0396\u03b1\u03b9\u03bf\u03bd"
        "\u0131",
        "ABCEHIJKMOPSTXYacdehijklmopsxyABEHIKMNOPTXYZaiovi",
        strict=True,
    )
)
_PUNCTUATION_TWINS = {"\u2212": "-", "\u2043": "-", "\u3002": ".", "\xb7": "."}
_TWINS = _LATIN_TWINS | _PUNCTUATION_TWINS
_INVISIBLE_CATEGORIES = ("Cf", "Cc", "Mn")
"""These are format characters, control characters, and marks such as a variation selector."""
_SPACES_AT_A_DOT = re.compile(r" *\. *")


def plain(name: str) -> str:
    """Return a name as a person reads it, without look-alike characters and stray spaces."""
    if not (name.isascii() and name.isprintable()):
        name = "".join(map(_plain_character, name))
    if " " in name:
        name = _SPACES_AT_A_DOT.sub(".", name.strip())
    return name.rstrip(".")


def oddity(name: str) -> str | None:
    """Describe the first thing in a name that `plain` changes, as in "a non-breaking hyphen (U+2011)"."""
    for character in name:
        if _plain_character(character) != character:
            called = unicodedata.name(character, "control character").lower()
            return f"{'an' if called[0] in 'aeiou' else 'a'} {called} (U+{ord(character):04X})"
    if plain(name) == name:
        return None
    return "a stray dot" if name.endswith(".") else "a stray space"


def _plain_character(character: str) -> str:
    if character in _TWINS:
        return _TWINS[character]
    category = unicodedata.category(character)
    if category == "Pd":
        return "-"
    if character.isspace():
        return " "
    if category in _INVISIBLE_CATEGORIES:
        return ""
    letters = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return letters or character
