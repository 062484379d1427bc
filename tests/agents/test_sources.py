"""What the agents declare that they read, held against where their code looks."""

import re

import pytest

from whatloads import paths
from whatloads.agents.registry import AGENTS, DEFAULT_AGENTS, PROFILES, SOURCES
from whatloads.engine.source_table import as_regex
from whatloads.engine.sources import FileKind, Ownership, Root

TEXT = "---\nname: x\ndescription: Does it.\n---\nWords.\n"
DECLARED = [(profile.id, source) for profile in PROFILES.values() for source in profile.sources]


def examples(pattern):
    """Return a path for each choice in a pattern's braces."""
    if braces := re.search(r"\{(.*?)\}", pattern):
        choices = (pattern[: braces.start()] + choice + pattern[braces.end() :] for choice in braces[1].split(","))
        return [path for choice in choices for path in examples(choice)]
    return [pattern.replace("**/", "x/").replace("*", "x")]


def instruction_sources():
    not_text = (FileKind.SETTINGS, FileKind.SOLUTION)
    return [
        (agent, source)
        for agent, source in DECLARED
        if source.roots & Root.PROJECT and source.kind not in not_text
        if PROFILES[agent].is_default or source.ownership is Ownership.OWNED
    ]


@pytest.mark.parametrize(("agent", "source"), instruction_sources(), ids=lambda value: getattr(value, "pattern", value))
def test_a_declared_file_is_a_candidate_for_its_agent_even_where_git_ignores_it(agent, source):
    for path in examples(source.pattern):
        candidate = SOURCES.classify("/repo", f"web/{path}")
        assert (candidate.base, candidate.kind, agent in candidate.readers) == ("/repo/web", source.kind, True)
        folder, _, name = f"web/{path}".rpartition("/")
        assert SOURCES.interest.pick(folder, (name, "main.py")) == (
            (name, "main.py") if source.pattern.endswith("/*") else (name,)
        )


@pytest.mark.parametrize(
    ("path", "agents"),
    [
        ("CLAUDE.md", {"claude-code"}),
        (".github/copilot-instructions.md", {"copilot-vscode", "copilot-cli"}),
        (".cursor/notes.txt", {"cursor"}),
        ("AGENTS.md", set()),
        (".agents/skills/a/SKILL.md", set()),
    ],
)
def test_whom_a_file_is_meant_for(path, agents):
    assert set(SOURCES.meant_for("/repo", path)) == agents


def is_declared(agent, place, roots):
    """Whether every file that a lookup could find matches one of the agent's sources."""

    def is_match(path):
        for source in PROFILES[agent].sources:
            for root, folders in roots.items():
                relative_paths = [paths.relative(path, folder) for folder in folders if paths.is_within(path, folder)]
                if root & source.roots and any(re.fullmatch(as_regex(source), each) for each in relative_paths):
                    return True
        return False

    return all(map(is_match, examples(place)))


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("working_dir", [".", "pkg"])
def test_every_lookup_matches_a_declared_source_and_group(box, agent, working_dir):
    sources = [source for reader, source in instruction_sources() if reader == agent or reader in DEFAULT_AGENTS]
    names = {path for source in sources for path in examples(source.pattern)} - {".clinerules"}  # It is a folder too.
    box.write({f"{folder}{name}": TEXT for folder in ("", "~/", "pkg/", "pkg/deep/") for name in names})
    box.write({"Shop.isln": "<solution><applications /></solution>", "pkg/deep/a.ts": ""})
    context = box.context(agent, start=working_dir, attach=["pkg/deep/a.ts"])
    top = context.naming.locate(context.base)
    roots = {
        Root.WORKING_DIR: [top, context.scenario.working_dir],
        Root.PARENTS: paths.upward(top)[1:],
        Root.NESTED: paths.between(top, box.path("pkg/deep/a.ts")),
        Root.HOME: [context.naming.home],
        Root.SYSTEM: [box.root.as_posix()],
    }
    places = [context.naming.locate(lookup.place) for lookup in context.lookups]
    assert places
    if agent == "warp":  # It names the files of every folder, whatever is attached.
        roots[Root.NESTED] = [paths.parent(place) for place in places]
    assert [place for place in places if not is_declared(agent, place, roots)] == []
    assert {lookup.group for lookup in context.lookups} <= {group.title for group in AGENTS[agent].lookup_groups}
