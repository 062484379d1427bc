"""Warns that CRLF line ends can give one commit different results in different clones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from whatloads.agents.registry import SOURCES
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.wording import series


def crlf_notices(project: Project, agents: Sequence[str]) -> Iterator[Notice]:
    """Yield at most one notice. Counts are still made from the bytes on disk, since the agent reads those."""
    if files := list(_files_with_crlf(project, agents)):
        verb = "has" if len(files) == 1 else "have"
        yield Notice(
            f"{series(files, most=2)} {verb} CRLF line endings here, so a clone with LF may get different counts, "
            "cuts and findings. Add `*.md text eol=lf` to .gitattributes to get the same results in every clone."
        )


def _files_with_crlf(project: Project, agents: Sequence[str]) -> Iterator[str]:
    for path in project.tree().candidate_files:
        candidate = SOURCES.classify(project.root, path)
        if candidate and any(reader in agents for reader in candidate.readers):
            with suppress(OSError):
                if b"\r\n" in project.disk().content(candidate.path).data:
                    yield path
