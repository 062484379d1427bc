"""Whether the start folder is trusted."""

from whatloads import paths
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.errors import UsageError
from whatloads.formats.settings import commented_json
from whatloads.model import Status
from whatloads.wording import series

_CHOICES = ("true", "false", "stored")
_LEVELS = ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")


def why_untrusted(builder: ContextBuilder, user_folder: str | None, *, folder_trust: bool) -> str | None:
    builder.choices["trusted"] = _CHOICES
    chosen = builder.options.get("trusted", "true").strip().lower()
    if chosen not in _CHOICES:
        raise UsageError(f'The option trusted takes true, false or stored, not "{builder.options["trusted"]}".')
    if (variable := builder.machine.variables.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return None if variable == "true" else "GEMINI_CLI_TRUST_WORKSPACE is false"
    if chosen != "stored":
        return None if chosen == "true" else "the option trusted is false"
    if not folder_trust:
        return None
    key, level = _stored(builder, paths.child(user_folder, "trustedFolders.json")) if user_folder else ("", "")
    if not key:
        return "no entry of trustedFolders.json covers it"
    return f"trustedFolders.json has DO_NOT_TRUST for {key}" if level == "DO_NOT_TRUST" else None


def _stored(builder: ContextBuilder, path: str) -> tuple[str, str]:
    """The longest key that covers the start folder, and its level."""
    entries = steps.settings_file(builder, path, commented_json, "Gemini CLI does not start")
    if entries is None and builder.disk.kind(path):
        builder.notice("Gemini CLI would refuse to start: it cannot read this file.", path)
        defects.report_refusal(builder, path, defects.unparsed(builder, path))
    covering = []
    for key, level in (entries or {}).items():
        if level not in _LEVELS:
            builder.set_status(path, Status.BROKEN, f"the entry for {key} holds no known level of trust.")
            builder.notice("Gemini CLI would refuse to start: it cannot read this file.", path)
            defects.report_refusal(builder, path, defects.wrong_type(None, key, series(_LEVELS, "or")))
            continue
        folder = paths.join(builder.working_dir, key)
        if paths.is_within(
            builder.working_dir, builder.disk.real(paths.parent(folder) if level == "TRUST_PARENT" else folder)
        ):
            covering.append((key, level))
    return max(covering, key=lambda entry: len(entry[0]), default=("", ""))
