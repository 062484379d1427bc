"""Files that were meant for a context, and lie where neither looks."""

from functools import cached_property

from whatloads import paths
from whatloads.agents.intent import layout, personas, solution
from whatloads.agents.intent.layout import Layout
from whatloads.agents.intent.roots import Roots
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_inside_a_skill
from whatloads.engine.source_table import Candidate
from whatloads.model import Code


class Misplaced:
    def __init__(self, builder: ContextBuilder, context: Layout, roots: Roots) -> None:
        self._builder = builder
        self._context = context
        self._roots = roots
        self._outputs = {application.output for application in roots.applications}

    def report_all(self) -> None:
        """It looks for itself, since an audit asks from each application without a survey of the repository."""
        builder, roots = self._builder, self._roots
        for top in dict.fromkeys(filter(None, (roots.root, roots.solution_folder, builder.disk.git_root(roots.root)))):
            found = [paths.child(top, name) for name in ("AGENTS.md", ".agents/AGENTS.md", ".agents/INTENT.md")]
            for name in ("instructions", "agents"):
                found += builder.walk(paths.child(top, f".agents/{name}"), 0)
            if top == roots.root:
                found += (path for path in builder.walk(f"{top}/.agents/skills") if path.endswith("/SKILL.md"))
            for path in found:
                candidate = builder.sources.classify(top, paths.relative(path, top))
                if candidate and not builder.status_of(path) and builder.disk.is_file(path):
                    self._check(candidate)

    def _check(self, candidate: Candidate) -> None:
        builder, roots = self._builder, self._roots
        path, base = candidate.path, candidate.base
        inside = paths.relative(path, base)
        if base == roots.root and inside.startswith(".agents/skills/") and paths.name(path) == "SKILL.md":
            if inside.count("/") > 3 and not is_inside_a_skill(builder, path, base):
                self._flag(path, "skills count only one folder below skills/", ".agents/skills", hint=True)
        elif base == roots.solution_folder and inside.startswith(".agents/agents/"):
            if not path.endswith(personas.SUFFIX) and builder.peek(path).count(b"\ncontext:"):
                message = f"This agent definition is not offered, because its name does not end in `{personas.SUFFIX}`."
                fix = f"Rename it to {paths.name(path).removesuffix('.md')}{personas.SUFFIX}."
                builder.report(Code.NEVER_LOADS, path, "name", message, fix)
        elif not roots.applications:
            return
        elif base == roots.root:
            self._in_root(path, inside)
        elif base != roots.solution_folder and base not in self._outputs:
            self._in_repository_root(
                path, inside, is_own=self._builder.agent.id in candidate.owners or "intent-modeling" in candidate.owners
            )

    def _in_root(self, path: str, inside: str) -> None:
        builder, root, solution = self._builder, self._roots.root, self._roots.solution_folder
        if self._context is layout.MODELING:
            if inside == "AGENTS.md" and root not in self._outputs and not self._has_a_main_file:
                is_shared = root == builder.disk.git_root(root)
                self._flag(path, "beside the solution it counts only inside .agents", ".agents", hint=is_shared)
        elif root == solution or self._is_linked(inside, path):
            return
        elif inside == ".agents/AGENTS.md":
            self._flag(path, "in an output folder it counts only outside .agents", "", hint=self._has_a_main_file)
        elif inside == ".agents/INTENT.md" or (inside.startswith(".agents/agents/") and path.endswith(personas.SUFFIX)):
            self._flag(path, "such a file is read only beside the solution", paths.parent(inside), solution)

    def _in_repository_root(self, path: str, inside: str, *, is_own: bool) -> None:
        why = "it lies in neither the solution folder nor an application's output folder"
        if is_own and self._is_linked_by_a_script:
            return
        if is_own and not is_about_its_folder(path) and not self._is_linked(inside, path):
            # With several solutions, the root is likely a store that a script links into each.
            self._flag(path, why, paths.parent(inside), self._roots.solution_folder, hint=self._has_other_solutions)
        elif inside == "AGENTS.md" and self._context is layout.CODING and not self._has_a_main_file:
            message = f"The chat in an application does not get this file, because {why}."
            fix = "Link to it from each output folder that needs it."
            self._builder.report(Code.NEVER_LOADS, path, "folder", message, fix, hint=True)

    def _flag(self, path: str, why: str, folder: str, top: str | None = None, *, hint: bool = False) -> None:
        target = self._builder.show(paths.join(top or self._roots.root, folder))
        fix = f"Move it to {'the root of the repository' if target == '.' else target}, or link to it from there."
        self._builder.report(Code.NEVER_LOADS, path, "folder", f"This file never loads, because {why}.", fix, hint=hint)

    def _is_linked(self, inside: str, path: str) -> bool:
        disk, own = self._builder.disk, paths.parent(path)
        twins = (paths.child(top, inside) for top in (self._roots.solution_folder, *self._outputs))
        return any(paths.parent(twin) != own and disk.real(twin) == disk.real(path) for twin in twins)

    @cached_property
    def _is_linked_by_a_script(self) -> bool:
        """A subfolder's `.agents` that git ignores is a link that each clone makes for itself."""
        ignored = self._builder.peek(paths.child(self._builder.naming.root, ".gitignore"))
        return any(line.strip(b"/ ").endswith(b"/.agents") for line in ignored.splitlines() if line[:1] not in b"#!")

    @cached_property
    def _has_a_main_file(self) -> bool:
        return any(self._builder.disk.kind(paths.child(self._roots.root, name)) for name in self._context.single_files)

    @cached_property
    def _has_other_solutions(self) -> bool:
        found = self._builder.find(lambda name: name.endswith(solution.SUFFIX))
        return any(paths.parent(path) != self._roots.solution_folder for path in found)
