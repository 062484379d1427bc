"""Says which files depend on a dialog that a chat would show before its first message."""

from whatloads import paths
from whatloads.agents.claude_code import (
    CLAUDE_MD,
    COMMANDS,
    DOT_CLAUDE_MD,
    LOCAL_CLAUDE_MD,
    RULES,
    SKILLS,
    SUBAGENTS,
)
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import SkipReason, peek_document
from whatloads.agents.claude_code.start_files import ADDED_VARIABLE
from whatloads.agents.claude_code.unread import files_of
from whatloads.engine import interactive
from whatloads.engine.recorder import Recorder


def note_unanswered(recorder: Recorder, launch: Launch, instructions: Instructions) -> None:
    """The dialog about the project itself is left out: its "no" ends the chat, so every chat has had a "yes"."""
    if not launch.is_interactive:
        return
    question = "whether to allow imports and linked rules from outside the working directory"
    interactive.note_unanswered(recorder, question, "no", _awaiting_approval(recorder, instructions))
    for folder in launch.untrusted_dirs:
        question = f"whether to trust the added folder {recorder.show(folder)}"
        interactive.note_unanswered(recorder, question, "no", _awaiting_trust(recorder, launch, folder))


def _awaiting_approval(recorder: Recorder, instructions: Instructions) -> list[str]:
    log = instructions.log()
    files: dict[str, None] = {}
    for skip in log.skipped.values():
        file = skip.file
        if skip.reason is not SkipReason.UNAPPROVED or not log.is_lost(skip, recorder.disk.real(file.path)):
            continue
        is_scoped = file.is_rule and peek_document(recorder, file.path).scope  # An approval would not let it in.
        if skip.raises_dialog and not is_scoped:
            files[file.path] = None
    return list(files)


def _awaiting_trust(recorder: Recorder, launch: Launch, folder: str) -> list[str]:
    if launch.safe_switch:
        return []
    sources = [SKILLS, COMMANDS, SUBAGENTS]
    if launch.is_on(ADDED_VARIABLE) and not paths.is_within(launch.working_dir, folder):
        sources = [CLAUDE_MD, DOT_CLAUDE_MD, RULES, LOCAL_CLAUDE_MD, *sources]
    return [path for source in sources for path in files_of(recorder, source, folder)]
