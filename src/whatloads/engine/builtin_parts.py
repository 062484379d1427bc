"""The parts of a prompt that are built into the agent."""

from whatloads.model import Owner, Part


def placeholder(label: str, tokens: int = 0) -> Part:
    """Make one line that stands for built-in prose. Give 0 tokens if its size is not known."""
    size = f"about {tokens:,} tokens" if tokens else "size not known"
    return Part(f"[{label}: {size}]\n", Owner.BUILTIN, "", label=label, stands_for=tokens)


def tag(text: str) -> Part:
    """Make a short built-in frame that belongs to no single file."""
    return Part(text, Owner.BUILTIN, "")


def tagged(name: str, parts: list[Part]) -> list[Part]:
    """Put parts between an opening and a closing tag. If there are none, the tags are left out too."""
    return [tag(f"<{name}>\n"), *parts, tag(f"</{name}>\n")] if parts else []
