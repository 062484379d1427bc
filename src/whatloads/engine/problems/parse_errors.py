"""Describes the mistakes in a file's text that agents have in common, and reports them as problems."""

from whatloads.engine.problems.authors import is_about_its_folder, is_for_others
from whatloads.engine.problems.text import has_front_matter
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import BOM
from whatloads.model import Code

_SAVE_AS_UTF8 = "Save the file as UTF-8 without a BOM."
BEHIND_BOM = ParseError(1, "a byte order mark hides its front matter", "bom", _SAVE_AS_UTF8)
LATE = ParseError(
    1,
    "its front matter does not start on line 1",
    "front-matter-position",
    "Make `---` the very first line of the file.",
)
UNCLOSED = ParseError(1, "its front matter is never closed", "yaml", "Close the front matter with a `---` line.")
HEADLESS = ParseError(
    1,
    "it has no front matter",
    "no-front-matter",
    "Begin the file with `name` and `description` between two `---` lines.",
)


def no_front_matter(cause: str, text: str) -> ParseError:
    """Describe a file whose first line opens no front matter."""
    return (LATE if text.removeprefix(BOM).lstrip().startswith("---") else HEADLESS).worded(cause)


def bad_yaml(error: ParseError) -> ParseError:
    """Give an error in front matter its key and fix, unless it has them."""
    if error.key:
        return error
    fix = error.fix or "Correct the YAML here; quotes around the value often help."
    return ParseError(error.line, f"its front matter is not valid YAML ({error.cause})", "yaml", fix)


def bad_syntax(error: ParseError) -> ParseError:
    """Give an error in a settings file its key and fix, unless it has them."""
    if error.key:
        return error
    fix = f"Correct the syntax on line {error.line}." if error.line else "Correct the syntax of this file."
    return ParseError(error.line, f"this file does not parse: {error.cause}", "syntax", fix)


def bad_encoding(line: int, cause: str, key: str) -> ParseError:
    return ParseError(line, cause, key, _SAVE_AS_UTF8)


def missing(line: int | None, cause: str, key: str) -> ParseError:
    fix = f"Add the key `{key}`, with a value."
    if key == "description":
        fix = "Add a `description` that says when to use it."
    return ParseError(line, cause, f"missing:{key}", fix)


def wrong_type(line: int | None, key: str, wanted: str, cause: str = "") -> ParseError:
    return ParseError(line, cause or f"{key} must be {wanted}", f"type:{key}", f"Make `{key}` {wanted}.")


def wrong_key(line: int | None, cause: str, key: str) -> ParseError:
    return ParseError(line, cause, f"key:{key}", f"Remove the key `{key}`.")


def not_scoping(line: int | None, key: str, fix: str) -> ParseError:
    return ParseError(line, f"`{key}` is not a key that scopes a rule", f"key:{key}", fix)


def report(recorder: Recorder, code: Code, path: str, error: ParseError, effect: str, *, hint: bool = False) -> None:
    """Report an error with its effect. A README among definitions gets a hint, since it is hardly meant as one."""
    if recorder.audit:
        hint = hint or (is_about_its_folder(path) and not has_front_matter(recorder, path))
        cause, fix = (" ".join(text.split()) for text in (error.cause, error.fix))
        recorder.report(code, path, error.key, effect, fix, cause=cause, line=error.line, hint=hint)


def report_borrowed(
    recorder: Recorder, code: Code, path: str, error: ParseError, effect: str, *, hint: bool = False
) -> None:
    """Like `report`, but a file that was written for another agent gets a hint at most."""
    if recorder.audit:
        report(recorder, code, path, error, effect, hint=hint or is_for_others(recorder, path))


def report_refusal(recorder: Recorder, path: str | None, error: ParseError, *, hint: bool = False) -> None:
    """Report that the agent would not start. If no file causes that, the problem is placed at the repository's root."""
    path, cause = path or recorder.naming.root, " ".join(error.cause.split())
    effect = "The agent refuses to start"
    recorder.report(Code.AGENT_REFUSES, path, error.key, effect, error.fix, cause=cause, line=error.line, hint=hint)


def report_void_settings(recorder: Recorder, path: str, error: ParseError, *, hint: bool = False) -> None:
    report(recorder, Code.IGNORED_SETTING, path, error, "None of these settings affects what loads", hint=hint)
