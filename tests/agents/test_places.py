"""The table of places, held against the filters in front of it and the ladders behind it."""

import re

import pytest

from whatloads.agents.registry import AGENTS
from whatloads.engine import places

INNERMOST_GROUP = re.compile(r"\(\?i?:([^()]*)\)(\??)")


def examples(pattern):
    """A path for each alternative of a row."""
    if group := INNERMOST_GROUP.search(pattern):
        for choice in group[1].split("|") + [""] * bool(group[2]):
            yield from examples(pattern[: group.start()] + choice + pattern[group.end() :])
    else:
        yield from re.sub(r"\.\+|\[\^/\]\+", "x", pattern).replace("\\.", ".").replace("?", "").split("|")


@pytest.mark.parametrize("place", places._PLACES, ids=lambda place: place.pattern)
def test_every_row_passes_the_quick_filters(place):
    for path in examples(place.pattern):
        assert re.fullmatch(place.pattern, path)
        folder, _, name = path.rpartition("/")
        assert places._candidate_files(folder, (name,)) == (name,), "_SUFFIXES or _TELLING_NAME keeps it from the table"
        assert not folder or places.is_agents_folder(path.partition("/")[0])
    assert set(place.readers) <= set(AGENTS)


def test_a_place_is_owned_by_one_product_whatever_the_headings(monkeypatch):
    monkeypatch.setitem(places.SHORT_NAMES, "cursor", places.SHORT_NAMES["claude-code"])
    assert places.meant_for("/repo", "CLAUDE.md") == ("claude-code",)
    assert places.meant_for("/repo", ".github/copilot-instructions.md") == ("copilot-vscode", "copilot-cli")


@pytest.mark.parametrize("home", [True, False])
@pytest.mark.parametrize("agent", AGENTS)
def test_every_rung_stands_on_a_declared_step(box, agent, home):
    names = dict.fromkeys(path for place in places._PLACES for path in examples(place.pattern))
    text = "---\nname: x\ndescription: Does it.\n---\nWords.\n"
    box.write({f"{folder}{name}": text for folder in ("", "~/", "pkg/", "pkg/deep/") for name in names})
    box.write({"Shop.isln": "<solution><applications /></solution>", "pkg/deep/a.ts": ""})
    for start in (".", "pkg"):
        context = box.context(agent, start=start, attach=["pkg/deep/a.ts"], home=home)
        assert context.lookups
        assert {lookup.step for lookup in context.lookups} <= {step.title for step in AGENTS[agent].steps}
