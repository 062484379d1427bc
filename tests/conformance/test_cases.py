import re
from pathlib import Path

import pytest

from whatloads.agents.registry import AGENTS
from whatloads.checks import misplaced_files
from whatloads.model import Code, Owner, Status
from whatloads.verify import cases
from whatloads.verify.launch_setup import MovedStore

CASES = [
    case
    for path in sorted((Path(__file__).parent / "cases").rglob("*.yaml"))
    for case in cases.read(path.read_text(encoding="utf-8"))
]
RECORDED_ROOT = Path("/case").absolute().as_posix()
RETIRED_WORDS = re.compile(
    r"""(?ix)\b(?:
        yours | vendor's | ladder | rungs? | guess(?:es|ed)? | verdicts? | mend(?:s|ed)? | slips? | traps?
        | dear(?:er|est)? | bridges? | pull(?:s|ed)?\ in | start\ (?:folder|file)s?
        | (?:is|are)\ taken\ to | read\ this\ place
    )\b"""
)
"""Words that a newcomer would have to decode, and for which there is always a plainer one."""


def open_case(case, folder):
    """Write the case's files to a folder, and return the project and the scenario that see them at `/case`."""
    setup = cases.setup_of(case, RECORDED_ROOT)
    setup.write_files(folder)
    return setup.open_project(MovedStore(folder, RECORDED_ROOT))


def audit_case(case, folder):
    """Return the case's context and its problems, with those of misplaced files."""
    project, scenario = open_case(case, folder)
    context = project.context(scenario, audit=True)
    return context, [*context.problems, *(problem for _, problem in misplaced_files.problems(project, [context]))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_prompt_holds_the_expected_marks(case, tmp_path):
    project, scenario = open_case(case, tmp_path)
    context = project.context(scenario)

    assert cases.differing_marks(case, context.prompt) == {}, f"expected {case['expect']}"

    # The statuses agree with the prompt, and explaining the unread files changes nothing in it.
    assert project.context(scenario, explain_unread=False).prompt == context.prompt
    for part in context.owned_by(Owner.USER):
        if part.path and not part.is_entry:
            assert context.file_statuses[part.path].status in (Status.LOADED, Status.TRUNCATED, Status.BROKEN)
    for file_status in context.files:
        assert file_status.reason.endswith(".")
        if file_status.status in (Status.LOADED, Status.TRUNCATED, Status.LISTED):
            assert context.parts_of(file_status.path), file_status
    titles = [layer.title for layer in context.layers]
    assert len(titles) == len(set(titles))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_every_broken_or_truncated_file_has_a_problem(case, tmp_path):
    project, scenario = open_case(case, tmp_path)
    context = project.context(scenario, explain_unread=False, audit=True)

    explained = {path for problem in context.problems for path in (problem.path, problem.related)}
    attached = {attachment.path for attachment in context.attachments}
    lost = {file.path for file in context.files if file.status in (Status.BROKEN, Status.TRUNCATED) and not file.link}
    assert lost - attached <= explained


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_file_with_a_known_cause_never_has_the_general_reason(case, tmp_path):
    context, problems = audit_case(case, tmp_path)
    lost = {problem.path for problem in problems if problem.code in (Code.NEVER_LOADS, Code.SKILL_DROPPED)}
    assert [file for file in context.files if file.path in lost and "does not read this location" in file.reason] == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_no_sentence_uses_a_retired_word(case, tmp_path):
    context, problems = audit_case(case, tmp_path)
    sentences = [
        *(file.reason for file in context.files),
        *(notice.message for notice in context.notices),
        *context.assumptions,
        *(f"{problem.effect} {problem.cause} {problem.fix}" for problem in problems),
    ]
    # A sentence may quote the user's own names and text.
    users_words = set(RETIRED_WORDS.findall(str({**case, "id": "", "about": ""})))
    assert [sentence for sentence in sentences if set(RETIRED_WORDS.findall(sentence)) - users_words] == []


def test_every_agent_has_cases():
    assert {case["agent"] for case in CASES} == set(AGENTS)
