"""The parts of a prompt that are the vendor's."""

from whatloads.model import Owner, Part


def placeholder(label: str, tokens: int = 0) -> Part:
    """One line in place of the vendor's prose; 0 tokens where its size is not known."""
    size = f"about {tokens:,} tokens" if tokens else "size not known"
    return Part(f"[{label}: {size}]\n", Owner.BUILTIN, "", label=label, stands_for=tokens)


def tag(text: str) -> Part:
    """A short frame of the vendor's that belongs to no one file."""
    return Part(text, Owner.BUILTIN, "")


def tagged(name: str, parts: list[Part]) -> list[Part]:
    """The parts between an opening and a closing tag; nothing if there are none."""
    return [tag(f"<{name}>\n"), *parts, tag(f"</{name}>\n")] if parts else []
