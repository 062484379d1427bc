"""Whether the start folder is trusted."""

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects
from whatloads.errors import UsageError
from whatloads.formats.settings import commented_json
from whatloads.model import Status
from whatloads.wording import series

_CHOICES = ("true", "false", "stored")
_LEVELS = ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")


def why_untrusted(a: Assembly, user_folder: str | None, *, folder_trust: bool) -> str | None:
    a.choices["trusted"] = _CHOICES
    chosen = a.options.get("trusted", "true").strip().lower()
    if chosen not in _CHOICES:
        raise UsageError(f'The option trusted takes true, false or stored, not "{a.options["trusted"]}".')
    if (variable := a.machine.variables.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return None if variable == "true" else "GEMINI_CLI_TRUST_WORKSPACE is false"
    if chosen != "stored":
        return None if chosen == "true" else "the option trusted is false"
    if not folder_trust:
        return None
    key, level = _stored(a, paths.child(user_folder, "trustedFolders.json")) if user_folder else ("", "")
    if not key:
        return "no entry of trustedFolders.json covers it"
    return f"trustedFolders.json has DO_NOT_TRUST for {key}" if level == "DO_NOT_TRUST" else None


def _stored(a: Assembly, path: str) -> tuple[str, str]:
    """The longest key that covers the start folder, and its level."""
    entries = steps.settings_file(a, path, commented_json, "Gemini CLI does not start")
    if entries is None and a.disk.kind(path):
        a.notice("Gemini CLI would refuse to start: it cannot read this file.", path)
        defects.flag_refusal(a, path, defects.unparsed(a, path))
    covering = []
    for key, level in (entries or {}).items():
        if level not in _LEVELS:
            a.judge(path, Status.BROKEN, f"the entry for {key} holds no known level of trust.")
            a.notice("Gemini CLI would refuse to start: it cannot read this file.", path)
            defects.flag_refusal(a, path, defects.wrong_type(None, key, series(_LEVELS, "or")))
            continue
        folder = paths.join(a.start, key)
        if paths.is_within(a.start, a.disk.real(paths.parent(folder) if level == "TRUST_PARENT" else folder)):
            covering.append((key, level))
    return max(covering, key=lambda entry: len(entry[0]), default=("", ""))
