"""Gives a status to the files that Claude Code has not reached. Some wait for a read, and the rest never load."""

from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.claude_code import (
    AGENTS_MD,
    CLAUDE_MD,
    COMMANDS,
    DOT_AGENTS_MD,
    DOT_CLAUDE_MD,
    LOCAL_CLAUDE_MD,
    OUTPUT_STYLES,
    RULES,
    SKILLS,
    SUBAGENTS,
)
from whatloads.agents.claude_code.instructions import Instructions, is_worktree
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills
from whatloads.agents.claude_code.start_files import ADDED_VARIABLE
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.sources import Source
from whatloads.engine.unread import mark_ignored
from whatloads.formats.kinds import PROSE
from whatloads.model import Status

_CLAUDE_FILES_AND_RULES = (CLAUDE_MD, DOT_CLAUDE_MD, LOCAL_CLAUDE_MD, RULES)
_AGENTS_FILES = (AGENTS_MD, DOT_AGENTS_MD)
_DEFINITIONS = (SKILLS, COMMANDS, SUBAGENTS)


def explain(builder: ContextBuilder, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    """Of several reasons for ignoring a file the first stands, so the most specific come first."""
    agent_id, working_dir = builder.agent.id, builder.working_dir
    bases = {candidate.base for candidate in builder.unread_candidates() if agent_id in candidate.readers}
    below = [folder for folder in sorted(bases - {working_dir}) if paths.is_within(folder, working_dir)]
    instructions.preview(below)
    for folder in below:
        skills.preview(folder)
    builder.credit_link_targets()
    for miss in instructions.log().missed.values():
        if miss.meant and (not miss.is_hint or paths.extension(miss.meant) in PROSE):
            _ignore(builder, [miss.meant], miss.explanation(builder), cause=miss.importer)
    _explain_config_folder(builder, launch)
    _explain_further_folders(builder, launch)
    _explain_outer_checkout(builder, launch)
    for candidate in builder.unread_candidates():
        why = _why_out_of_reach(candidate.base, working_dir) if agent_id in candidate.readers else None
        mark_ignored(builder, candidate, why)


def files_of(recorder: Recorder, source: Source, folder: str) -> list[str]:
    """Return the files of a source in a folder, without recording a lookup."""
    place = source.folder_in(folder)
    if not recorder.disk.kind(place):
        return []
    return matching_files(recorder, place, source.names) if source.names else [place]


def _all_files(recorder: Recorder, sources: Iterable[Source], folder: str) -> list[str]:
    return [path for source in sources for path in files_of(recorder, source, folder)]


def _ignore(builder: ContextBuilder, files: Iterable[str], why: str, cause: str | None = None) -> None:
    """Mark those of the files that exist. Any status that they already have stands."""
    for path in files:
        if builder.disk.is_file(path):
            builder.set_status(path, Status.IGNORED, f"{why}.", cause=cause)


def _explain_config_folder(builder: ContextBuilder, launch: Launch) -> None:
    if launch.replaced_config_dir:
        sources = (DOT_CLAUDE_MD, RULES, *_DEFINITIONS, OUTPUT_STYLES)
        files = _all_files(builder, sources, paths.parent(launch.replaced_config_dir))
        _ignore(builder, files, "CLAUDE_CONFIG_DIR replaces ~/.claude entirely")
    if launch.config_dir:
        global_file = builder.show(paths.child(launch.config_dir, CLAUDE_MD.pattern))
        for source in (LOCAL_CLAUDE_MD, AGENTS_MD):
            why = f"there is no global {source.pattern}; the global file is {global_file}"
            _ignore(builder, files_of(builder, source, launch.config_dir), why)


def _explain_further_folders(builder: ContextBuilder, launch: Launch) -> None:
    """Explain the folders beyond the working directory that an option or a setting names."""
    further = [folder for folder in launch.added_dirs if not paths.is_within(folder, launch.working_dir)]
    for folder in further:
        _ignore(builder, _all_files(builder, _AGENTS_FILES, folder), "an added folder's AGENTS.md is never read")
    for written_folders, file in launch.settings.each("permissions", "additionalDirectories"):
        for written in written_folders:
            folder = builder.naming.locate(written, launch.working_dir)
            if paths.is_within(folder, launch.working_dir):
                continue
            why = f"additionalDirectories in {file.name} grants access to this folder but loads nothing"
            instruction_files = _all_files(builder, _CLAUDE_FILES_AND_RULES, folder)
            _ignore(builder, instruction_files, f"{why}, unlike --add-dir with {ADDED_VARIABLE}=1", file.path)
            _ignore(builder, _all_files(builder, _AGENTS_FILES, folder), why, file.path)
            if launch.git_root and paths.is_within(launch.git_root, folder):
                why = f"the search stops at the git root, and {why}"
            _ignore(builder, _all_files(builder, _DEFINITIONS, folder), f"{why}, unlike --add-dir", file.path)


def _explain_outer_checkout(builder: ContextBuilder, launch: Launch) -> None:
    for folder in filter(launch.is_outer_checkout, paths.upward(launch.working_dir)):
        files = _all_files(builder, (CLAUDE_MD, DOT_CLAUDE_MD, RULES, *_AGENTS_FILES), folder)
        _ignore(builder, files, "in a worktree, only CLAUDE.local.md is read from the enclosing checkout")


def _why_out_of_reach(base: str, working_dir: str) -> str | None:
    if not paths.is_within(base, working_dir):
        is_above = paths.is_within(working_dir, base)
        return (
            None
            if is_above
            else "it is neither above nor below the working directory, so reading a file never loads it"
        )
    if is_worktree(base):
        return "the top of a folder in .claude/worktrees is skipped"
    return None
