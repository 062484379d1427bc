"""This module has the two flags of `check` that fix findings: `--fix` writes the fixes, and `--diff` prints them."""

import argparse
import re
import sys
from dataclasses import replace

from whatloads.analysis.sharing import Sharing
from whatloads.checks.finding import Audit
from whatloads.cli.arguments import Flags
from whatloads.cli.output import Styled, line, log_line, warn
from whatloads.edits import file_changes
from whatloads.edits.file_changes import FileChange
from whatloads.errors import SaveError, UsageError
from whatloads.formats.inert import inert
from whatloads.formats.text import visible
from whatloads.wording import plural

_WORKFLOW_COMMAND = re.compile(r"^\s*::|##(?:vso)?\[", re.IGNORECASE | re.MULTILINE)
_UNDECODED_LETTER = re.compile("[\udca0-\udcff]")
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def declare(flags: Flags) -> None:
    flags.add_argument("--fix", action="store_true", help="apply the safe fixes, then report what is left")
    flags.add_argument("--diff", action="store_true", help="print the safe fixes as a patch, without changing any file")


def without_unwritable_fixes(audit: Audit, root: str) -> Audit:
    """Drop the fixes of read-only files. `root` is the repository's real folder, which an audit need not know."""
    writable = tuple(change for change in audit.changes if file_changes.is_writable(root, change))
    findings = tuple(
        finding if set(finding.changes).issubset(writable) else replace(finding, changes=())
        for finding in audit.findings
    )
    return replace(audit, findings=findings, changes=writable)


def write_fixes(audit: Audit, root: str, options: argparse.Namespace) -> None:
    """Write each file that can be written, and say what was done. Formats for programs get that on stderr."""
    sentences = []
    for change in audit.changes:
        try:
            file_changes.write(root, change)
        except SaveError as error:
            warn(inert(f"{change.path}: {error}"))
        else:
            sentences.append(
                f"Fixed {change.path}, now {change.new_path}" if change.is_rename else f"Fixed {change.path}"
            )
    for sentence in sentences:
        if options.format in (None, "text"):
            log_line(sentence)
        else:
            warn(inert(sentence))


def print_patch(audit: Audit, sharing: Sharing, options: argparse.Namespace) -> int:
    """Print the fixes, and return the exit code, which is 1 if there are any."""
    if options.format not in (None, "text"):
        raise UsageError(f"--diff prints a patch, so it cannot be combined with --format {options.format}.")
    for change in audit.changes:
        if privacy := sharing.privacy_of(change.path):
            warn(inert(f"notice: {change.path}: Its fix is not shown, because {privacy}."))
        elif patch := _shareable_patch(change, sharing):
            _print(patch)
        else:
            why = "the lines around it contain private text, control characters or a workflow command"
            warn(inert(f"notice: {change.path}: Its fix is not shown, because {why}."))
    warn(f"--fix would change {plural(len(audit.changes), 'file')}." if audit.changes else "There is nothing to fix.")
    return 1 if audit.changes else 0


def _shareable_patch(change: FileChange, sharing: Sharing) -> bytes | None:
    """A patch with masked or escaped text would not apply, so it gets less context instead, or is left out."""
    for context_lines in (3, 1):
        patch = file_changes.patch(change, context_lines)
        text = _UNDECODED_LETTER.sub("?", patch.decode(errors="surrogateescape")).replace("\r\n", "\n")
        if visible(text) == text and not _WORKFLOW_COMMAND.search(text) and sharing.share(text) == text:
            return patch
    return None


def _print(patch: bytes) -> None:
    if sys.stdout.isatty():
        for row in patch.splitlines():
            text = row.decode(errors="replace")
            line(Styled(text, _COLOURS.get(text[:1], "")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(patch)
        sys.stdout.flush()
