"""What one question leaves in a project's memo never shows in the answer to another."""

import random

import pytest
from sample_agents import SAMPLE_AGENTS

from whatloads import demo
from whatloads.engine import memo
from whatloads.engine.builder import ContextBuilder
from whatloads.scenario import Scenario

ROOT = f"{demo.HOME}/{demo.FOLDER}"
FILES = demo.files()


def questions(agent):
    chance = random.Random(agent)
    inside = [f"{demo.HOME}/{name}" for name in FILES if name.startswith(f"{demo.FOLDER}/")]
    sources = [path for path in inside if "/." not in path]
    starts = [ROOT, *sorted({path.rpartition("/")[0] for path in sources})[:3]]
    skills = [path.split("/")[-2] for path in inside if path.endswith("/SKILL.md")]
    for _ in range(12):
        yield Scenario(
            chance.choice(starts),
            agent,
            attachments=tuple(chance.sample(sources, chance.randrange(3))),
            skills=tuple(chance.sample(skills, chance.randrange(2))),
            message=chance.choice(["", f"/{chance.choice(skills)} now"]),
            without=tuple(chance.sample(inside, chance.randrange(3) // 2)),
            home=chance.random() < 0.8,
        )


@pytest.mark.parametrize("audit", [False, True])
@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_after_other_questions_the_answer_is_that_of_steps_taken_afresh(agent, audit, monkeypatch):
    project = demo.in_memory(FILES)
    shared = [project.context(scenario, audit=audit) for scenario in questions(agent)]
    monkeypatch.setattr(ContextBuilder, "shared", lambda builder, step, *inputs: step(builder, *inputs))
    assert shared == [project.context(scenario, audit=audit) for scenario in questions(agent)]


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_a_measurement_has_the_parts_of_the_whole_context(agent):
    project = demo.in_memory(FILES)
    for scenario in questions(agent):
        measured, context = project.measure(scenario), project.context(scenario)
        assert (measured.parts, measured.tokens) == (context.parts, sum(layer.tokens for layer in context.layers))


def test_copies_of_a_file_share_what_is_parsed_from_them():
    files = {"a/AGENTS.md": "Same.", "b/AGENTS.md": "Same.", "c/AGENTS.md": "Other."}
    disk = demo.in_memory({f"{demo.FOLDER}/{name}": text for name, text in files.items()}).disk()
    parsed = []
    for name in files:
        disk.content(f"{ROOT}/{name}").parsed(parsed.append)
    assert parsed == [b"Same.", b"Other."]


def test_a_memo_keeps_only_what_the_latest_prompts_needed():
    kept = memo.Memo()
    kept.get("used once", lambda: "old")
    for _ in range(memo.PROMPTS_REMEMBERED + 1):
        kept.get("used always", lambda: "old")
        kept.start_prompt()
    assert kept.get("used once", lambda: "new") == "new"
    assert kept.get("used always", lambda: "new") == "old"
