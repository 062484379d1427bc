"""Drives and shares, on every system: the disk is in memory."""

import errno

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import statuses

from whatloads import paths
from whatloads.demo import files as demo_files
from whatloads.disk.spelling import folded
from whatloads.disk.store import Content, Kind, Listing, Node
from whatloads.project import Project
from whatloads.question import portable
from whatloads.scenario import Machine, Scenario

HOME = "C:/Users/Ann"
SKILL = "---\nname: MARK\ndescription: MARK\n---\n"


class MemoryStore:
    """It ignores letter case. A `Node` among the files is a link."""

    def __init__(self, files):
        self.files = files
        self.folders = {folder for path in files for folder in paths.upward(paths.parent(path))}
        self.spelt = {folded(path): path for path in (*files, *self.folders)}

    def node(self, path):
        if not (own := self.spelt.get(folded(path))):
            return None
        name = paths.name(own) * (paths.name(own) != paths.name(path))
        if own in self.folders:
            return Node(Kind.FOLDER, name=name)
        entry = self.files[own]
        return (entry if isinstance(entry, Node) else Node(Kind.FILE, len(entry)))._replace(name=name)

    def listing(self, folder):
        def names(among):
            return tuple(sorted(paths.name(path) for path in among if path != folder == paths.parent(path)))

        return Listing(names(self.folders), names(self.files))

    def content(self, path):
        if path not in self.files:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        return Content(self.files[path].encode())


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(paths, "_TOP", paths.WINDOWS_TOP)
    monkeypatch.setattr(paths, "_named_shares", {})


def ask(files, agent="claude-code", *, root="D:/shop", platform="win32", variables=None, **scenario):
    home, top = (HOME, "C:/") if platform == "win32" else ("/Users/ann", "/")
    store = MemoryStore({f"{root}/.git/HEAD": "", **files})
    project = Project(root, Machine(home, variables or {}, platform, top), store)
    return project, Scenario(project.working_dir, agent, **scenario)


def context(*arguments, **named):
    project, scenario = ask(*arguments, **named)
    return project.context(scenario)


@pytest.mark.parametrize(
    ("folder", "written", "meant"),
    [
        ("C:/a", r"b\c.md", "C:/a/b/c.md"),
        ("C:/a", r"..\..\b", "C:/b"),
        ("C:/a", r"d:\b", "D:/b"),
        ("D:/a", r"\b", "D:/b"),
        ("D:/a", "/b", "D:/b"),
        ("C:/a", r"\\?\c:\b", "C:/b"),
        ("C:/a", r"\\?\UNC\host\share\b", "//host/share/b"),
        ("C:/a", r"\\host\share", "//host/share/"),
        ("//host/share/a", "../../b", "//host/share/b"),
        ("//host/share/a", "/b", "//host/share/b"),
        ("C:/a", "b:c.md", "C:/a/b:c.md"),
        ("/repo", r"b\c.md", r"/repo/b\c.md"),
        ("/", r"c:\b", "C:/b"),
        ("/repo", "C:/b", "/repo/C:/b"),
        ("/repo", "//host/share/b", "/host/share/b"),
    ],
)
def test_a_path_is_read_by_the_rules_of_its_folder(folder, written, meant):
    assert paths.join(folder, written) == meant


def test_a_walk_up_ends_at_the_drive_or_share():
    assert paths.upward("C:/a/b") == ["C:/a/b", "C:/a", "C:/"]
    assert paths.upward("//host/share/a") == ["//host/share/a", "//host/share/"]


def test_paths_on_other_drives_are_shown_whole_and_found_again():
    naming = paths.Naming("D:/shop", HOME)
    shown = {"D:/shop/a.md": "a.md", f"{HOME}/a.md": "~/a.md", "E:/shop/a.md": "E:/shop/a.md"}
    assert {path: naming.show(path) for path in shown} == shown
    assert list(map(naming.locate, shown.values())) == list(shown)
    assert naming.locate(r"~\.claude\CLAUDE.md") == f"{HOME}/.claude/CLAUDE.md"
    assert paths.is_outside("E:/shop/a.md")


def test_a_share_is_strange_until_the_user_names_it():
    assert paths.is_on_strange_share("//host/share/a.md")
    paths.allow_share(r"\\Host\Share\shop")
    assert paths.join("C:/a", r"\\HOST\share\a.md") == "//Host/Share/a.md"
    assert not paths.is_on_strange_share("//host/share/a.md")
    assert paths.is_on_strange_share("//host/other/a.md")
    assert not paths.is_on_strange_share("C:/a.md")


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
@pytest.mark.parametrize("root", ["D:/shop", "//host/share/shop"])
def test_the_repo_view_is_the_same_on_a_drive_a_share_and_linux(agent, root):
    def answer(root, platform):
        files = {f"{root}/{path[5:]}": text for path, text in demo_files().items() if path.startswith("shop/")}
        attachments = (f"{root}/src/api/orders.ts",)
        project, scenario = portable(
            *ask(files, agent, root=root, platform=platform, home=False, attachments=attachments)
        )
        result = project.context(scenario, audit=True)
        return result.prompt, result.files, result.notices, result.problems

    assert answer(root, "win32") == answer("/srv/shop", "linux")


@pytest.mark.parametrize(
    ("agent", "name", "frame"),
    [
        ("claude-code", "CLAUDE.md", r"Contents of D:\shop\CLAUDE.md ("),
        ("codex", "AGENTS.md", "# AGENTS.md instructions for D:\\shop\n"),
        ("opencode", "AGENTS.md", "Instructions from: D:\\shop\\AGENTS.md\n"),
    ],
)
def test_frames_name_paths_as_windows_does(agent, name, frame):
    assert frame in context({f"D:/shop/{name}": "Be brief."}, agent).prompt


GEMINI_SETTINGS, OPENCODE_SETTINGS = '{"context": {"fileName": "TEAM.md"}}', '{"instructions": ["TEAM.md"]}'


@pytest.mark.parametrize(
    ("agent", "platform", "path", "text"),
    [
        ("claude-code", "win32", "C:/Program Files/ClaudeCode/CLAUDE.md", "MARK"),
        ("claude-code", "win32", f"{HOME}/.claude/CLAUDE.md", "MARK"),
        ("claude-code", "win32", f"{HOME}/.claude/projects/D--shop/memory/MEMORY.md", "MARK"),
        ("claude-code", "darwin", "/Library/Application Support/ClaudeCode/CLAUDE.md", "MARK"),
        ("codex", "win32", "C:/ProgramData/OpenAI/Codex/skills/s/SKILL.md", SKILL),
        ("codex", "darwin", "/etc/codex/skills/s/SKILL.md", SKILL),
        ("gemini-cli", "win32", "C:/ProgramData/gemini-cli/settings.json", GEMINI_SETTINGS),
        ("gemini-cli", "darwin", "/Library/Application Support/GeminiCli/settings.json", GEMINI_SETTINGS),
        ("opencode", "win32", "C:/ProgramData/opencode/opencode.json", OPENCODE_SETTINGS),
        ("opencode", "win32", f"{HOME}/.config/opencode/AGENTS.md", "MARK"),
        ("opencode", "darwin", "/Library/Application Support/opencode/opencode.json", OPENCODE_SETTINGS),
        ("copilot-vscode", "win32", f"{HOME}/AppData/Roaming/Code/User/prompts/a.instructions.md", SKILL),
        (
            "copilot-vscode",
            "darwin",
            "/Users/ann/Library/Application Support/Code/User/prompts/a.instructions.md",
            SKILL,
        ),
    ],
)
def test_each_agent_has_its_folders(agent, platform, path, text):
    root = "D:/shop" if platform == "win32" else "/Users/ann/shop"
    files = {f"{root}/TEAM.md": "MARK"}
    assert "MARK" not in context(files, agent, root=root, platform=platform).prompt
    assert "MARK" in context({**files, path: text}, agent, root=root, platform=platform).prompt


@pytest.mark.parametrize(
    ("agent", "variable", "path"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "CLAUDE.md"),
        ("codex", "CODEX_HOME", "AGENTS.md"),
        ("copilot-cli", "COPILOT_HOME", "copilot-instructions.md"),
        ("copilot-vscode", "APPDATA", "Code/User/prompts/a.instructions.md"),
        ("gemini-cli", "GEMINI_CLI_HOME", ".gemini/GEMINI.md"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/AGENTS.md"),
        ("praisonai", "PRAISONAI_HOME", "rules/a.md"),
    ],
)
def test_a_variable_may_name_a_folder_on_another_drive(agent, variable, path):
    result = context({f"E:/my tools/{path}": f"{SKILL}MARK"}, agent, variables={variable: r"e:\my tools"})
    assert "MARK" in result.prompt
    assert f"E:/my tools/{path}" in result.file_statuses


def test_a_junction_leads_to_the_same_place_in_the_repo_view():
    files = {
        "D:/shop/.agents/skills/s/SKILL.md": SKILL,
        "D:/shop/.claude/skills": Node(Kind.LINK, target="d:/shop/.agents/skills"),
        "D:/shop/CLAUDE.md": Node(Kind.LINK, target="E:/elsewhere.md"),
        "E:/elsewhere.md": "Private.",
    }
    assert "Private." in context(files).prompt
    project, scenario = portable(*ask(files, home=False))
    result = project.context(scenario)
    assert "MARK" in result.prompt
    assert statuses(result)["CLAUDE.md"] == "excluded"


@pytest.mark.parametrize(("pattern", "status"), [("//d/shop/a.md", "excluded"), ("//c/shop/a.md", "loaded")])
def test_a_deny_rule_names_the_drive_as_a_folder(pattern, status):
    settings = f'{{"permissions": {{"deny": ["Read({pattern})"]}}}}'
    files = {"D:/shop/.claude/settings.json": settings, "D:/shop/CLAUDE.md": "@a.md", "D:/shop/a.md": "MARK"}
    assert statuses(context(files))["a.md"] == status
