"""Reports the mistakes with plugins that agents have in common."""

from whatloads.engine.recorder import Recorder
from whatloads.model import Code

NO_INSTRUCTION_FILES = "a plugin's instruction files and rules are never sent"


def report_missing(
    recorder: Recorder, plugin_id: str, path: str | None, line: int | None, cause: str, fix: str
) -> None:
    """Report a plugin that is enabled and has no copy to read. `path` is the file that enables it, if one does."""
    effect = f"The plugin {plugin_id} is enabled and adds nothing"
    recorder.notice(f"{effect}, because {cause}.", path, line)
    if path:
        recorder.report(Code.NEVER_LOADS, path, f"plugin:{plugin_id}", effect, fix, cause=cause, line=line)


def report_instruction_file(recorder: Recorder, plugin_id: str, path: str) -> None:
    effect = f"The plugin {plugin_id} does not give the model this file"
    fix = "Move what the model needs to a skill, or copy it into the project's instructions."
    recorder.report(Code.NEVER_LOADS, path, "plugin", effect, fix, cause=NO_INSTRUCTION_FILES, hint=True)
