"""Small pieces of English that messages share."""

from collections.abc import Iterable


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def clipped(text: str, most: int) -> str:
    """At most `most` characters, of which the last is an ellipsis if any are left out."""
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def series(items: Iterable[str], last: str = "and", most: int = 8) -> str:
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def did_you_mean(mistyped: str, names: Iterable[str]) -> str:
    """A sentence with the names nearest to a mistyped one, or with all of them if none is near."""
    import difflib

    by_folded = {name.casefold(): name for name in names}
    wanted = mistyped.casefold()
    near = difflib.get_close_matches(wanted, by_folded)
    near += [name for name in by_folded if wanted and wanted in name and name not in near]
    if near:
        return f"Did you mean {series((by_folded[name] for name in near[:3]), 'or')}?"
    return f"Choose from {series(by_folded.values(), most=12)}." if by_folded else "There are none here."
