"""Faults in what a file holds, each with how it is mended."""

import re
from dataclasses import dataclass, replace

from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_for_others
from whatloads.engine.problems.text import has_front_matter
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import BOM
from whatloads.model import Code, Status


@dataclass(frozen=True, slots=True)
class Defect(ParseError):
    """Its `cause` is a clause that reads on from "because"."""

    word: str
    """The `cause` of its flaw, by which the flaws of several agents merge."""
    fix: str

    def worded(self, cause: str) -> "Defect":
        """For an agent's verdict, which may be more exact."""
        return replace(self, cause=cause)


_SAVE_AS_UTF8 = "Save the file as UTF-8 without a BOM."
BEHIND_BOM = Defect(1, "a byte order mark hides its front matter", "bom", _SAVE_AS_UTF8)
LATE = Defect(
    1,
    "its front matter does not open on line 1",
    "front-matter-position",
    "Make `---` the very first line of the file.",
)
UNCLOSED = Defect(1, "its front matter is never closed", "yaml", "Close the front matter with a `---` line.")
HEADLESS = Defect(
    1,
    "it has no front matter",
    "no-front-matter",
    "Begin the file with `name` and `description` between two `---` lines.",
)


def no_front_matter(cause: str, text: str) -> Defect:
    """For a file whose first line opens none."""
    return (LATE if text.removeprefix(BOM).lstrip().startswith("---") else HEADLESS).worded(cause)


def bad_yaml(fault: ParseError) -> Defect:
    if isinstance(fault, Defect):
        return fault
    fix = "Mend the YAML here; quotes around the value often do."
    if "twice" in fault.cause:
        fix = "Write the key once."
    elif fault.cause.endswith("needs quotes"):
        fix = "Put the value in quotes."
    return Defect(fault.line, f"its front matter is not valid YAML ({fault.cause})", "yaml", fix)


def bad_syntax(fault: ParseError) -> Defect:
    fix = f"Mend the syntax on line {fault.line}." if fault.line else "Mend the syntax of this file."
    cause = f"this file does not parse: {fault.cause}"
    return fault if isinstance(fault, Defect) else Defect(fault.line, cause, "syntax", fix)


def bad_encoding(line: int, cause: str, word: str) -> Defect:
    return Defect(line, cause, word, _SAVE_AS_UTF8)


def missing(line: int | None, cause: str, key: str) -> Defect:
    fix = (
        "Add a `description` that says when to use it."
        if key == "description"
        else f"Add the key `{key}`, with a value."
    )
    return Defect(line, cause, f"missing:{key}", fix)


def wrong_type(line: int | None, key: str, wanted: str, cause: str = "") -> Defect:
    return Defect(line, cause or f"{key} must be {wanted}", f"type:{key}", f"Make `{key}` {wanted}.")


def wrong_key(line: int | None, cause: str, key: str) -> Defect:
    return Defect(line, cause, f"key:{key}", f"Remove the key `{key}`.")


def not_scoping(line: int | None, key: str, fix: str) -> Defect:
    return Defect(line, f"`{key}` is not a key that scopes it", f"key:{key}", fix)


def unparsed(builder: ContextBuilder, path: str) -> Defect:
    """Why a settings file gave no values, from its verdict."""
    file_status = builder.status_of(path)
    if not file_status or not builder.disk.is_file(path) or file_status.reason.startswith("it cannot be read"):
        return Defect(None, "this file cannot be read", "unreadable", "Make it a plain file that can be read.")
    cause = re.sub(r"^line \d+: ", "", file_status.reason).rpartition(", so ")[0]
    return bad_syntax(ParseError(file_status.line, cause))


def report(recorder: Recorder, code: Code, path: str, defect: Defect, outcome: str, *, hint: bool = False) -> None:
    """`outcome` begins the sentence. A README among definitions is hardly meant as one."""
    if recorder.audit:
        hint = hint or (is_about_its_folder(path) and not has_front_matter(recorder, path))
        cause, fix = (" ".join(text.split()) for text in (defect.cause, defect.fix))
        recorder.report(code, path, defect.word, outcome, fix, cause=cause, line=defect.line, hint=hint)


def report_borrowed(
    recorder: Recorder, code: Code, path: str, defect: Defect, outcome: str, *, hint: bool = False
) -> None:
    """For a file that may have been written for another agent, and then gets a hint at most."""
    if recorder.audit:
        report(recorder, code, path, defect, outcome, hint=hint or is_for_others(recorder, path))


def report_refusal(recorder: Recorder, path: str | None, defect: Defect, *, hint: bool = False) -> None:
    """Without a file at fault, it stands at the repository's root."""
    message = f"The agent refuses to start, because {' '.join(defect.cause.split())}."
    recorder.report(
        Code.AGENT_REFUSES, path or recorder.naming.root, defect.word, message, defect.fix, line=defect.line, hint=hint
    )


def report_void_settings(recorder: Recorder, path: str, defect: Defect, *, hint: bool = False) -> None:
    report(recorder, Code.IGNORED_SETTING, path, defect, "None of these settings decides what loads", hint=hint)


def report_if_unparsed(builder: ContextBuilder, path: str, *, hint: bool = False) -> None:
    """For a settings file that has just been read."""
    if (
        builder.audit
        and (file_status := builder.status_of(path))
        and file_status.status is Status.BROKEN
        and file_status.line
    ):
        report_void_settings(builder, path, unparsed(builder, path), hint=hint)
