"""`whatloads report`."""

import base64
import hashlib
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.checks.codes import ABOUT
from whatloads.cli import main
from whatloads.model import Code

MARKUP = "</pre></style><script>alert(1)</script><img src=x onerror=alert(1)> &amp;"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.elements, self.text, self._open = source, [], "", []
        self.feed(source)
        assert not self._open

    def handle_starttag(self, name, attributes):
        self.elements.append((name, dict(attributes)))
        if name not in ("meta", "wbr"):
            self._open.append(name)

    def handle_endtag(self, name):
        assert self._open.pop() == name

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(box, tmp_path):
    def run(*words):
        assert main(["report", str(box.repo), "--output", str(tmp_path / "page.html"), *words]) == 0
        return Page((tmp_path / "page.html").read_text(encoding="utf-8"))

    return run


def test_it_holds_the_totals_the_layers_the_text_the_agents_and_the_findings(box, report, capsys):
    box.write({"README.md": "# Shop\n", "CLAUDE.md": "Be brief.", "AGENTS.md": "Test first.", "src/a.ts": ""})
    box.write({".claude/rules/api.md": with_header("Validate.", paths="src/**")})
    page = report("--agent=claude-code", "--agent=codex", "--budget=1", "--format=json")
    answer = json.loads(capsys.readouterr().out)
    for words in ("Shop: What AI", "Always loaded", "Be brief.", "Test first.", "over-budget", "with src/a.ts"):
        assert words in page.text
    assert f"Claude Code{answer['tokens']['claude-code']} tokens" in page.text
    assert all(finding["fix"].replace("`", "") in page.text for finding in answer["findings"])
    assert any(name == "rect" for name, _ in page.elements)
    assert any(attributes.get("title", "").startswith("Shadowed: CLAUDE.md") for _, attributes in page.elements)
    assert "Validate." not in page.text
    assert "Validate." in report("--attach", box.path("src/a.ts")).text


def test_it_needs_nothing_from_outside_and_its_policy_admits_only_its_own_style(box, report):
    box.write({"CLAUDE.md": "Top"})
    page = report()
    css = page.source.partition("<style>")[2].partition("</style>")[0]
    (policy,) = (attributes["content"] for _, attributes in page.elements if "http-equiv" in attributes)
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert "url(" not in css
    assert "@import" not in css
    targets = {f"#{attributes['id']}" for _, attributes in page.elements if "id" in attributes}
    assert {attributes["href"] for _, attributes in page.elements if "href" in attributes} <= targets
    assert not any({"src", "style"} & attributes.keys() for _, attributes in page.elements)


def test_the_repositorys_text_stays_text_and_hides_nothing(box, report):
    box.write({"CLAUDE.md": f"{MARKUP}\nA\u200b\u2060B \u202eC \x1b[2J \U000e0068\U000e0069"})
    box.write({".claude/rules/a&lt;'.md": with_header("Rule", paths=f"'\" onmouseover=\"x {MARKUP}'")})
    page = report("--title", MARKUP, "--message", MARKUP)
    assert not {"script", "img"} & {name for name, _ in page.elements}
    assert not any(key.startswith("on") for _, attributes in page.elements for key in attributes)
    assert f"{MARKUP}\nA<U+200B><U+2060>B <U+202E>C ␛[2J <hidden: hi :hidden>" in page.text
    assert ".claude/rules/a&lt;'.md" in page.text
    assert not set("\u200b\u2060\u202e\x1b\U000e0068") & set(page.source)


def test_nothing_from_outside_the_repository_without_home(box, report):
    box.write({"CLAUDE.md": "@../private.md", "~/.claude/CLAUDE.md": "Home secret", "../private.md": "# Parent secret"})
    box.write({"AGENTS.md": Path("../private.md"), "README.md": Path(box.path("../private.md"))})
    source = report("--attach", box.path("../private.md")).source
    assert "Home secret" not in source
    assert "Parent secret" not in source
    assert box.root.name not in report().source
    with_home = report("--home").text
    assert "Home secret" in with_home
    assert "This page includes personal files" in with_home


def test_many_files_fold(box, report):
    box.write({f".claude/skills/s{n}/SKILL.md": with_header(f"Do {n}", description=f"Skill {n}") for n in range(60)})
    page = report()
    assert "60 files in .claude/skills/" in page.text
    assert "55 smaller files" in page.text
    assert sum(name == "tr" for name, _ in page.elements) < 15


def test_an_empty_repository(report):
    assert "has no instruction files" in report().text


@pytest.mark.parametrize("output", ["gone/page.html", "repo"])
def test_a_page_that_cannot_be_written(box, capsys, output):
    assert main(["report", str(box.repo), "--output", str(box.root / output)]) == 2
    assert "cannot be written: " in capsys.readouterr().err


def test_an_imported_secret_is_named_and_not_handed_on(box, report):
    box.write({"CLAUDE.md": "@.env @notes.md", ".env": "TOKEN=hunter2", "notes.md": "Plain notes"})
    page = report("--agent", "claude-code")
    assert "hunter2" not in page.source
    assert ".env looks like a secret" in page.text
    assert "Plain notes" in page.text


def top(page):
    return Page(page.source.partition("<header>")[2].partition("</header>")[0]).text


def test_the_top_says_what_each_agent_gets_and_what_is_wrong(box, report, capsys):
    box.write({"CLAUDE.md": "See @docs/gone.md", ".claude/skills/s/SKILL.md": with_header(name="s", description="d")})
    text = top(report("--agent=claude-code", "--agent=codex", "--format=json"))
    tokens = json.loads(capsys.readouterr().out)["tokens"]["claude-code"]
    assert "whatloads reports 1 warning." in text
    assert ABOUT[Code.BROKEN_IMPORT] in text
    assert re.search(rf"Claude Code1 file loaded and 1 listed in an index.*{tokens}1 warning\n", text)
    assert re.search(r"Codexno file loaded.*none\n", text)


@pytest.mark.parametrize(
    ("flags", "sentences"),
    [
        ([], ["✓ whatloads reports no findings."]),
        (["--budget=5000"], ["Every worst case is within the budget of 5,000 tokens."]),
        (["--budget=1"], ["whatloads reports 1 error.", "which is over the budget of 1."]),
    ],
)
def test_the_top_gives_the_result_of_the_budget(box, report, flags, sentences):
    box.write({"CLAUDE.md": "Be brief."})
    text = top(report(*flags))
    assert all(sentence in text for sentence in sentences)
    assert ("budget" in text) == bool(flags)


def test_the_table_groups_files_by_kind_and_shows_their_tokens(box, report, capsys):
    box.write({"CLAUDE.md": "Top", **{f".claude/rules/r{n}.md": with_header("Rule", paths="src/**") for n in range(3)}})
    page = report("--format=json")
    tokens = json.loads(capsys.readouterr().out)["tokens"]["claude-code"]
    assert f"Instruction files (1)\nCLAUDE.md{tokens}●\nRules (3)\n3 files in .claude/rules/" in page.text


def test_a_skill_that_only_the_user_can_invoke_is_not_called_unread(box, report):
    header = with_header("Go", name="s", description="d", disable_model_invocation="true")
    box.write({".claude/skills/s/SKILL.md": header})
    text = report("--agent=copilot-cli").text
    assert re.search(r"Skills \(1\)\n.claude/skills/s/SKILL.md⊘", text)
    assert "Read by none" not in text
