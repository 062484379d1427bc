"""Saying why the same commit can have other counts in a clone that git has given CRLF line ends."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from whatloads.agents.registry import SOURCES
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.wording import series


def crlf_notices(project: Project, agents: Sequence[str]) -> Iterator[Notice]:
    """At most one. The counts stay those of the bytes on disk, which are what the agent reads."""
    if found := list(_with_crlf(project, agents)):
        yield Notice(
            f"{series(found, most=2)} {'has' if len(found) == 1 else 'have'} CRLF line ends here, so a clone with LF "
            "may get other counts, cuts and findings. `*.md text eol=lf` in .gitattributes makes clones agree."
        )


def _with_crlf(project: Project, agents: Sequence[str]) -> Iterator[str]:
    for path in project.tree().candidate_files:
        candidate = SOURCES.classify(project.root, path)
        if candidate and any(reader in agents for reader in candidate.readers):
            with suppress(OSError):
                if b"\r\n" in project.disk().content(candidate.path).data:
                    yield path
