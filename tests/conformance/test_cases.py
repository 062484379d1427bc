import re
from pathlib import Path

import pytest
import yaml

from whatloads.agents.registry import AGENTS
from whatloads.disk.store import RealStore
from whatloads.model import Owner, Status
from whatloads.project import Project
from whatloads.situation import Machine, Setting, Situation

CASES = [
    case
    for path in sorted((Path(__file__).parent / "cases").rglob("*.yaml"))
    for case in yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)
]
KINDS = {"instructions": "MARK", "listed": "DESC", "activated": "BODY"}
RECORDED_ROOT = Path("/case").absolute()


class MovedStore(RealStore):
    """Shows the files under `folder` as if they lay under `root`."""

    def __init__(self, folder, root):
        self.folder, self.root = folder, root

    def moved(self, path):
        return str(self.folder / Path(path).relative_to(self.root)) if Path(path).is_relative_to(self.root) else path

    def node(self, path):
        return super().node(self.moved(path))

    def listing(self, folder):
        return super().listing(self.moved(folder))

    def content(self, path):
        return super().content(self.moved(path))


def lay_out(case, root, seen_as):
    (root / case.get("cwd", "repo")).mkdir(parents=True, exist_ok=True)
    for folder in case.get("git", ["repo"]):
        (root / folder / ".git").mkdir(parents=True)
    for name, content in case["files"].items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        spec = content if isinstance(content, dict) else {"parts": [content or ""]}
        if "symlink" in spec:
            path.symlink_to(spec["symlink"].replace("{root}", str(seen_as)))
        elif spec.get("folder"):
            path.mkdir(exist_ok=True)
        else:
            text = "".join(part if isinstance(part, str) else part["repeat"] * part["times"] for part in spec["parts"])
            path.write_bytes(text.replace("{root}", seen_as.as_posix()).encode(spec.get("encoding", "utf-8")))


def question(case, root, store):
    def filled(table):
        return {key: str(value).replace("{root}", root.as_posix()) for key, value in case.get(table, {}).items()}

    machine = Machine((root / "home").as_posix(), filled("env"), "linux", root.as_posix())
    project = Project(root / case.get("cwd", "repo"), machine, store)
    return project, Situation(
        project.start,
        case["agent"],
        attachments=tuple(project.locate(root / name) for name in case.get("attach", [])),
        skills=tuple(case.get("use_skills", [])),
        message=case.get("message", ""),
        settings=tuple(Setting(None, key, value) for key, value in filled("set").items()),
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_prompt_holds_the_expected_marks(case, tmp_path):
    folder = tmp_path.resolve()
    # Codex charges for the length of paths.
    root = RECORDED_ROOT if case["agent"] == "codex" else folder
    lay_out(case, folder, root)
    project, situation = question(case, root, MovedStore(folder, root))
    context = project.context(situation)

    for key, expected in case["expect"].items():
        found = re.findall(rf"{KINDS[key]}_[a-z0-9]+", context.prompt)
        arrange = list if key == "instructions" and case.get("ordered", True) else sorted
        assert arrange(found) == arrange(expected), key

    # The verdicts tell the same story as the prompt, and the survey changes nothing in it.
    assert project.context(situation, survey=False).prompt == context.prompt
    for part in context.owned_by(Owner.YOURS):
        if part.path and not part.is_entry:
            assert context.verdicts[part.path].status in (Status.LOADED, Status.TRUNCATED, Status.BROKEN)
    for verdict in context.files:
        assert verdict.reason.endswith(".")
        if verdict.status in (Status.LOADED, Status.TRUNCATED, Status.LISTED):
            assert context.parts_of(verdict.path), verdict
    titles = [layer.title for layer in context.layers]
    assert len(titles) == len(set(titles))


def test_every_agent_has_cases():
    assert {case["agent"] for case in CASES} == set(AGENTS)
