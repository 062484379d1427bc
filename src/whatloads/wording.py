"""These helpers build the small pieces of English that many messages need."""

from collections.abc import Iterable


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def capitalised(text: str) -> str:
    """Capitalise the first letter. Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def clipped(text: str, most: int) -> str:
    """Shorten a text to `most` characters, ending in an ellipsis if any are left out."""
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def series(items: Iterable[str], last: str = "and", most: int = 8) -> str:
    """Join items as "a, b and c". Past `most` of them, the rest are counted."""
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def nearest(typed: str, names: Iterable[str]) -> list[str]:
    """Return up to three names that a mistyped one may stand for, the likeliest first."""
    import difflib

    by_folded = {name.casefold(): name for name in names}
    wanted = typed.casefold()
    similar = difflib.get_close_matches(wanted, by_folded)
    similar += [name for name in by_folded if wanted and wanted in name and name not in similar]
    return [by_folded[name] for name in similar[:3]]


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """Return a sentence with the names nearest to a mistyped one, or with all of them if none is near."""
    choices = list({name.casefold(): name for name in names}.values())
    if similar := nearest(typed, choices):
        return f"Did you mean {series(similar, 'or')}?"
    return f"Choose from {series(choices, most=12)}." if choices else "There are none here."
