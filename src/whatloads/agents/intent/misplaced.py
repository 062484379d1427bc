"""Reports files that were meant for Intent but lie where neither its coding chat nor its modeling chat looks."""

from collections.abc import Iterator
from functools import cached_property

from whatloads import paths
from whatloads.agents.intent import AGENT_DEFINITIONS
from whatloads.agents.intent.agent_definitions import SUFFIX
from whatloads.agents.intent.contexts import CODING, MODELING, IntentContext
from whatloads.agents.intent.roots import Roots, solution_folders
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_inside_a_skill
from whatloads.engine.source_table import Candidate
from whatloads.model import Code, Status

_SKILLS = ".agents/skills"


def check(builder: ContextBuilder, context: IntentContext, roots: Roots) -> None:
    checker = _Checker(builder, context, roots)
    for candidate in _unread_files(builder, roots):
        checker.check(candidate)


def _unread_files(builder: ContextBuilder, roots: Roots) -> Iterator[Candidate]:
    """Search the likely places directly.

    The command `whatloads check` builds a prompt in each application, and does not list the repository for those.
    """
    tops = filter(None, (roots.root, roots.solution_folder, builder.disk.git_root(roots.root)))
    for top in dict.fromkeys(tops):
        files = [paths.child(top, name) for name in ("AGENTS.md", *MODELING.main_files)]
        files += builder.walk(paths.child(top, ".agents/instructions"), depth=0)
        files += builder.walk(AGENT_DEFINITIONS.folder_in(top), depth=0)
        if top == roots.root:
            files += [path for path in builder.walk(paths.child(top, _SKILLS)) if paths.name(path) == "SKILL.md"]
        for path in files:
            file_status = builder.status_of(path)
            if file_status and file_status.status is not Status.IGNORED:
                continue
            candidate = builder.sources.classify(top, paths.relative(path, top))
            if candidate and builder.disk.is_file(path):
                yield candidate


class _Checker:
    """In its methods, `relative_path` is a file's path from `candidate.base`, such as `.agents/INTENT.md`."""

    def __init__(self, builder: ContextBuilder, context: IntentContext, roots: Roots) -> None:
        self._builder = builder
        self._context = context
        self._roots = roots
        self._output_folders = roots.pool.by_output_folder

    def check(self, candidate: Candidate) -> None:
        roots, path, base = self._roots, candidate.path, candidate.base
        relative_path = paths.relative(path, base)
        if base == roots.root and paths.is_within(relative_path, _SKILLS) and paths.name(path) == "SKILL.md":
            self._check_skill(path, relative_path)
        elif base == roots.solution_folder and paths.is_within(relative_path, AGENT_DEFINITIONS.folder):
            self._check_definition_name(path)
        elif not roots.pool.applications:
            return
        elif base == roots.root and self._context is MODELING:
            self._check_in_solution_folder(path, relative_path)
        elif base == roots.root:
            self._check_in_output_folder(path, relative_path)
        elif base != roots.solution_folder and base not in self._output_folders:
            is_own = self._builder.agent.id in candidate.owners or MODELING.profile.id in candidate.owners
            self._check_in_repository_root(path, relative_path, is_own=is_own)

    def _check_skill(self, path: str, relative_path: str) -> None:
        root = self._roots.root
        is_too_deep = paths.relative(relative_path, _SKILLS).count("/") > 1
        if is_too_deep and not is_inside_a_skill(self._builder, path, root):
            cause = "a skill must be exactly one folder below skills/"
            self._report(path, cause, move_to=paths.child(root, _SKILLS), hint=True)

    def _check_definition_name(self, path: str) -> None:
        if not path.endswith(SUFFIX) and b"\ncontext:" in self._builder.peek(path):
            effect, cause = "This agent definition is not available", f"its name does not end in `{SUFFIX}`"
            fix = f"Rename it to {paths.name(path).removesuffix('.md')}{SUFFIX}."
            self._builder.report(Code.NEVER_LOADS, path, "name", effect, fix, cause=cause)

    def _check_in_solution_folder(self, path: str, relative_path: str) -> None:
        root = self._roots.root
        if relative_path == "AGENTS.md" and root not in self._output_folders and not self._has_a_main_file:
            may_be_for_other_agents = root == self._builder.disk.git_root(root)
            cause = "in the solution folder it is read only inside .agents"
            self._report(path, cause, move_to=paths.child(root, ".agents"), hint=may_be_for_other_agents)

    def _check_in_output_folder(self, path: str, relative_path: str) -> None:
        root, solution_folder = self._roots.root, self._roots.solution_folder
        if root == solution_folder or self._is_linked_elsewhere(path, relative_path):
            return
        is_definition = paths.is_within(relative_path, AGENT_DEFINITIONS.folder) and path.endswith(SUFFIX)
        if relative_path == ".agents/AGENTS.md":
            cause = "in an output folder it is read only outside .agents"
            self._report(path, cause, move_to=root, hint=self._has_a_main_file)
        elif relative_path == ".agents/INTENT.md" or is_definition:
            cause = "such a file is read only beside the solution"
            self._report(path, cause, move_to=paths.join(solution_folder, paths.parent(relative_path)))

    def _check_in_repository_root(self, path: str, relative_path: str, *, is_own: bool) -> None:
        cause = "it is in neither the solution folder nor an application's output folder"
        if is_own and self._gitignore_suggests_a_link:
            return
        if is_own and not is_about_its_folder(path) and not self._is_linked_elsewhere(path, relative_path):
            # With several solutions, the root probably holds shared files that a script links into each.
            move_to = paths.join(self._roots.solution_folder, paths.parent(relative_path))
            self._report(path, cause, move_to=move_to, hint=self._has_other_solutions)
        elif relative_path == "AGENTS.md" and self._context is CODING and not self._has_a_main_file:
            effect = "The chat in an application does not get this file"
            fix = "Link to it from each output folder that needs it."
            self._builder.report(Code.NEVER_LOADS, path, "folder", effect, fix, cause=cause, hint=True)

    def _report(self, path: str, cause: str, *, move_to: str, hint: bool = False) -> None:
        shown = self._builder.show(move_to)
        fix = f"Move it to {'the root of the repository' if shown == '.' else shown}, or link to it from there."
        self._builder.report(Code.NEVER_LOADS, path, "folder", "This file never loads", fix, cause=cause, hint=hint)

    def _is_linked_elsewhere(self, path: str, relative_path: str) -> bool:
        """Whether a link puts the same file into the solution folder or another output folder."""
        disk = self._builder.disk
        other_paths = (paths.child(top, relative_path) for top in (self._roots.solution_folder, *self._output_folders))
        return any(other != path and disk.real(other) == disk.real(path) for other in other_paths)

    @cached_property
    def _gitignore_suggests_a_link(self) -> bool:
        """Whether git ignores a subfolder's `.agents`, which suggests a link that each clone makes for itself."""
        gitignore = self._builder.peek(paths.child(self._builder.naming.root, ".gitignore"))
        patterns = (line for line in gitignore.splitlines() if not line.startswith((b"#", b"!")))
        return any(pattern.strip(b"/ ").endswith(b"/.agents") for pattern in patterns)

    @cached_property
    def _has_a_main_file(self) -> bool:
        return any(self._builder.disk.kind(paths.child(self._roots.root, name)) for name in self._context.main_files)

    @cached_property
    def _has_other_solutions(self) -> bool:
        return any(folder != self._roots.solution_folder for folder in solution_folders(self._builder))
