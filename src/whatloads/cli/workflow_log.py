"""Output that may land in a CI log, whose runner obeys lines that look like commands."""

from whatloads.cli import output
from whatloads.cli.output import Span
from whatloads.formats.inert import inert


def say(*spans: Span) -> None:
    output.line(*(inert(span) if isinstance(span, str) else (inert(span[0]), span[1]) for span in spans))


def command(name: str, properties: dict[str, str], data: str) -> None:
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    output.line(f"::{name} {listed}::{_escaped(data)}")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
