"""Explains the repository's files that Codex does not read, and reports those that were probably meant for it."""

import re

from whatloads import paths
from whatloads.agents.codex import AGENTS_MD, OWN_SKILLS, PROFILE, ROLES, SHARED_SKILLS, instructions
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_search import SEARCH_DEPTH
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.plain_imports import mark_unimported, unimported_documents
from whatloads.engine.problems.misplaced import report_in_dot_folder, report_misplaced, report_wrong_case
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.model import Code, Status

_SKILL_FOLDERS = (f"{OWN_SKILLS.folder}/", f"{SHARED_SKILLS.folder}/")
_TOO_DEEP = re.compile(rf"\.(?:agents|codex)/skills/(?:[^./][^/]*+/){{{SEARCH_DEPTH + 1},}}SKILL\.md")


def explain(builder: ContextBuilder, config: Config) -> None:
    candidates = list(builder.unread_candidates())
    if builder.working_dir == builder.naming.root and not instructions.sent_project_files(builder):
        _report_missing_root_file(builder, config, candidates)
    names = instructions.file_names(config)
    for candidate in candidates:
        path, folder = candidate.path, candidate.base
        _report_if_misplaced(builder, config, candidate)
        is_instruction_file = paths.name(path) in names and paths.parent(path) == folder
        if is_instruction_file or (PROFILE.id in candidate.readers and folder not in config.folders):
            builder.set_status(path, Status.IGNORED, _why_out_of_reach(builder, config, folder))
        else:
            mark_ignored(builder, candidate, _why_never_read(candidate) if folder in config.folders else None)
    for importer in instructions.sent_project_files(builder):
        for path, line in unimported_documents(builder, importer).items():
            mark_unimported(builder, path, importer, line)


def _why_out_of_reach(builder: ContextBuilder, config: Config, folder: str) -> str:
    if folder in config.dot_folders:
        return "Codex looks for AGENTS.md in a project's own folders, and not in their .codex folders."
    if paths.is_within(config.root, folder):
        return f"it is above the project root, {builder.show(config.root)}, where Codex stops looking."
    return (
        f"it loads only when the working directory is {builder.show(folder)} or below it; reading a file there "
        "does not load it."
    )


def _why_never_read(candidate: Candidate) -> str | None:
    name, relative_path = paths.name(candidate.path), paths.relative(candidate.path, candidate.base)
    if _is_top_level_instructions(candidate) and name.lower() != "agents.md":
        return f"Codex reads {name} only if project_doc_fallback_filenames names it"
    if name == "SKILL.md" and relative_path.startswith(_SKILL_FOLDERS):
        if _TOO_DEEP.fullmatch(relative_path):
            return f"the search for skills goes only {SEARCH_DEPTH} folders deep"
        if "/." in relative_path:
            return "the search for skills skips folders that start with a dot"
    return None


def _report_missing_root_file(builder: ContextBuilder, config: Config, candidates: list[Candidate]) -> None:
    """A session at the repository's root gets no instructions, so report the file that was meant to give them."""
    root = builder.working_dir
    # If the root has a file that is empty or shadowed, adding another is no fix.
    has_own_file = any(builder.status_of(paths.child(root, name)) for name in instructions.file_names(config))
    for candidate in candidates:
        path, name = candidate.path, paths.name(candidate.path)
        if not _is_top_level_instructions(candidate) or name.lower() != "agents.md":
            continue
        if candidate.base == root:
            report_wrong_case(builder, path, AGENTS_MD.pattern)
        elif name == AGENTS_MD.pattern and not has_own_file and candidate.base not in config.dot_folders:
            effect = (
                "A session with the root as its working directory gets no instructions: this file loads only from "
                "its folder"
            )
            fix = "Add an AGENTS.md at the root that points to the nested ones."
            builder.report(Code.NEVER_LOADS, path, "start-folder", effect, fix, hint=True)
            return


def _report_if_misplaced(builder: ContextBuilder, config: Config, candidate: Candidate) -> None:
    path = candidate.path
    if paths.name(path) == AGENTS_MD.pattern and candidate.base in config.dot_folders:
        report_in_dot_folder(builder, path)
    if candidate.base not in config.folders:
        return
    if _is_role_of_wrong_type(candidate):
        fix = "Write it as a .toml file with `name`, `description` and `developer_instructions`."
        report_misplaced(builder, path, "name", f"a role in {ROLES.folder} must be a .toml file", fix)
    elif _TOO_DEEP.fullmatch(paths.relative(path, candidate.base)):
        effect, cause = "This skill is not found", f"the search goes only {SEARCH_DEPTH} folders deep"
        fix = "Move its folder directly into the skills folder."
        builder.report(Code.SKILL_DROPPED, path, "folder", effect, fix, cause=cause)


def _is_top_level_instructions(candidate: Candidate) -> bool:
    """Whether it is an instruction file that lies directly in a folder of the project, and not in a dot folder."""
    return candidate.kind is FileKind.INSTRUCTIONS and paths.parent(candidate.path) == candidate.base


def _is_role_of_wrong_type(candidate: Candidate) -> bool:
    is_in_roles_folder = candidate.kind is FileKind.AGENT_DEFINITION and f"/{ROLES.folder}/" in candidate.path
    return is_in_roles_folder and not candidate.path.endswith(".toml")
