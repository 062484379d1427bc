"""Output that is made for sharing holds no secret and no private text."""

import json
import os
from pathlib import Path

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads.formats.credentials import credentials_in, looks_secret, masked

CANARY = "CANARY123"
RANDOM = "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1A2"
TOKEN = f"ghp_{RANDOM}"
KEY_LINE = (RANDOM * 2)[:64]
EVERY_AGENT = [word for agent in SAMPLE_AGENTS for word in ("--agent", agent)]
HIDDEN = "private/notes.txt"

# Each way in which an agent can be given the text of `FILE`.
INCLUSIONS = {
    "import": {"CLAUDE.md": "Visible\n@FILE\n"},
    "deep import": {"CLAUDE.md": "Visible\n@a.md\n", "a.md": "@b.md\n", "b.md": "@FILE\n"},
    "link": {"CLAUDE.md": "Visible\n@settings.txt\n", "settings.txt": Path("FILE")},
    "main file as a link": {"AGENTS.md": Path("FILE"), "GEMINI.md": "Visible"},
    "gemini": {"GEMINI.md": "Visible @FILE and more\n"},
    "gemini in depth": {"GEMINI.md": "Visible @a.md\n", "a.md": "See @./FILE\n"},
    "copilot": {".github/copilot-instructions.md": "Visible\n@../FILE\n[x](../FILE)\n"},
    "opencode prompt": {"opencode.json": '{"agent":{"build":{"prompt":"Visible:{file:./FILE}"}}}'},
    "opencode description": {
        "opencode.json": '{"agent":{"x":{"description":"{file:./FILE}"}}}',
        "AGENTS.md": "Visible",
    },
    "opencode entry": {"opencode.json": '{"instructions":["FILE","{file:./FILE}"]}', "AGENTS.md": "Visible"},
    "praisonai": {"AGENTS.md": "Visible\n@FILE\n", ".praisonai/rules/a.md": "See\n@../../FILE\n@FILE\n"},
    "waiting rule": {".claude/rules/a.md": with_header("@../../FILE", paths='"*.ts"'), "CLAUDE.md": "Visible"},
}


def including(way, file):
    files = {}
    for name, text in INCLUSIONS[way].items():
        files[name] = Path(str(text).replace("FILE", file)) if isinstance(text, Path) else text.replace("FILE", file)
    return files


def shared_output(clone, *flags):
    """Return all that the sharing commands print or write."""
    page = clone.box.root / "report.html"
    results = [clone.run("report", "-o", page, "--format", "json", *EVERY_AGENT, *flags)]
    results += [clone.run("check", "--all", "--format", form, *EVERY_AGENT, *flags) for form in ("text", "sarif")]
    for agent in ("claude-code", "opencode"):
        results.append(clone.run("ladder", "--format", "markdown", "--agent", agent))
    assert {result.code for result in results} <= {0, 1}, results
    return page.read_text() + "".join(result.out + result.err for result in results)


def diff_output(clone, *revisions):
    results = [clone.run("diff", *revisions, "--format", form, *EVERY_AGENT) for form in ("text", "json", "markdown")]
    assert {result.code for result in results} == {0}, results
    return "".join(result.out + result.err for result in results)


@pytest.mark.parametrize("way", INCLUSIONS)
def test_a_secret_file_is_withheld_however_it_is_included(clone, way):
    clone.commit({"a.ts": ""})
    clone.commit(
        {"secrets.txt": f'# "prod"\nAPI_KEY={CANARY}\n<!-- the {CANARY} is old -->\n', **including(way, "secrets.txt")}
    )
    for output in (shared_output(clone), shared_output(clone, "--home"), diff_output(clone, "HEAD~1", "HEAD")):
        assert CANARY not in output
        assert "Visible" in output


@pytest.mark.parametrize("way", INCLUSIONS)
def test_an_ignored_file_is_withheld_however_it_is_included(clone, way):
    clone.commit({".gitignore": "private/\n", HIDDEN: f"The password is {CANARY}\n", **including(way, HIDDEN)})
    assert CANARY not in shared_output(clone)


def test_the_canary_would_show_in_an_ordinary_file(clone):
    clone.commit({})
    clone.commit({HIDDEN: f"The password is {CANARY}\n", **including("opencode prompt", HIDDEN)})
    assert CANARY in shared_output(clone)
    assert CANARY in diff_output(clone, "HEAD~1", "HEAD")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_secret_is_known_under_another_name(clone, link):
    clone.write({"CLAUDE.md": "@notes.txt\n", "vault/data.txt": f"KEY={CANARY}"})
    link("vault/data.txt", ".env")
    link(".env", "notes.txt")
    assert CANARY not in shared_output(clone)


def test_a_secret_in_utf16_or_cut_short_is_withheld(clone):
    clone.write({"wide.env": f"KEY={CANARY}".encode("utf-16"), "long.env": f"KEY={CANARY}" * 3000})
    clone.write({"GEMINI.md": "@wide.env\n", ".praisonai/rules/a.md": "@../../long.env\n@long.env\n"})
    output = shared_output(clone).replace("<mark>&lt;U+0000&gt;</mark>", "").replace("␀", "")
    assert CANARY not in output


PERSONAL = {
    "CLAUDE.local.md": f"My password is {CANARY}\n@docs/{CANARY}.md\n",
    "AGENTS.override.md": f"<!-- my own {CANARY} note -->\n",
    ".claude/rules/mine.md": with_header(paths=f"{CANARY}/**"),
    ".claude/skills/mine/SKILL.md": with_header(name=CANARY, description=f"Deploys to {CANARY}."),
    ".claude/settings.local.json": json.dumps({"claudeMdExcludes": [f"{CANARY}/*.md", f"**/{{{CANARY},team}}.md"]}),
}


@pytest.mark.parametrize("ignore_file", [".gitignore", ".git/info/exclude", "~/.config/git/ignore"])
def test_ignored_and_personal_files_show_only_with_home(clone, ignore_file):
    clone.commit({ignore_file: "mine*\n", "CLAUDE.md": "Visible", ".claude/rules/team.md": "Team"})
    clone.write(PERSONAL)
    assert CANARY not in shared_output(clone) + diff_output(clone, "HEAD")
    assert f"My password is {CANARY}" in shared_output(clone, "--home")


def test_a_personal_name_that_the_team_tracks_is_shared(clone):
    clone.commit({"CLAUDE.local.md": CANARY})
    assert CANARY in shared_output(clone)


def test_a_finding_in_a_private_file_keeps_its_code_and_place(clone):
    clone.commit({".gitignore": "mine*\n", ".claude/rules/mine.md": with_header(paths=f"{CANARY}/**")})
    (finding,) = clone.json("check", "--agent", "claude-code")["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == ("dead-glob", ".claude/rules/mine.md", 2)


def test_the_handout_holds_no_text_of_the_home_folder(clone):
    clone.write({"~/.config/opencode/opencode.json": json.dumps({"instructions": [f"{CANARY}/*.md"]})})
    assert CANARY in clone.run("ladder", "--agent", "opencode").out
    result = clone.run("ladder", "--agent", "opencode", "--format", "markdown")
    assert CANARY not in result.out + result.err


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_overlooks_is_withheld(clone, flag):
    clone.commit({"CLAUDE.md": "Visible\n"})
    clone.git("update-index", flag, "CLAUDE.md")
    assert "Visible" in shared_output(clone)
    clone.write({"CLAUDE.md": f"Visible\n<!-- my {CANARY} note -->\n{CANARY}\n"})
    assert CANARY not in shared_output(clone) + shared_output(clone, "--home") + diff_output(clone, "HEAD")


@pytest.mark.parametrize("has_git", [True, False])
def test_the_plain_text_of_a_filtered_file_is_withheld(clone, monkeypatch, has_git):
    clone.git("config", "filter.rot.clean", "tr A-Z N-ZA-M")
    clone.commit({"docs/.gitattributes": "*.md filter=rot\n", "docs/a.md": "Old", "CLAUDE.md": "Visible @docs/a.md"})
    clone.write({"docs/a.md": CANARY, "README.md": f"# {CANARY}\n", ".gitattributes": "README.md filter=rot\n"})
    assert CANARY not in diff_output(clone, "HEAD")
    if not has_git:
        monkeypatch.setenv("PATH", "")
    output = shared_output(clone, "--home")
    assert CANARY not in output
    assert "Visible" in output


def test_token_counts_are_those_of_the_real_text(clone):
    clone.commit({"CLAUDE.md": f"Use {TOKEN}\n@secrets.txt\n", "secrets.txt": "word " * 500})
    flags = ("--agent", "claude-code", "--home")
    tokens = clone.json("show", *flags)["tokens"]
    assert clone.json("report", "-o", "../r.html", *flags)["tokens"] == {"claude-code": tokens}
    assert f"<b>{tokens}</b>" in (clone.box.root / "r.html").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_credential_in_an_ordinary_file_is_masked_even_where_a_quotation_cuts_it(clone, encoding):
    clone.commit({})
    text = f"Visible {TOKEN}\n\n<!-- to deploy the service, use the token {TOKEN} -->\n"
    clone.commit({"AGENTS.md": text.encode(encoding), ".claude/rules/a.md": with_header(paths=f"{TOKEN}/**")})
    output = shared_output(clone, "--message", TOKEN) + diff_output(clone, "HEAD~1", "HEAD")
    assert RANDOM[:8] not in output.replace("<mark>&lt;U+0000&gt;</mark>", "").replace("\\u0000", "")


@pytest.mark.parametrize(
    ("file", "text", "line"),
    [
        ("CLAUDE.md", f"Deploy with\nGITHUB_TOKEN={TOKEN}\n", 2),
        ("web/CLAUDE.md", TOKEN, 1),
        (".claude/rules/a.md", with_header(TOKEN, paths='"*.ts"'), 4),
        (".claude/skills/a/SKILL.md", with_header(TOKEN, name="a", description="Deploys."), 5),
    ],
)
def test_check_warns_that_the_agent_is_sent_a_credential(clone, file, text, line):
    clone.commit({file: text, "a.ts": ""})
    (finding,) = clone.json("check", "--agent", "claude-code")["findings"]
    assert [finding[key] for key in ("code", "severity", "path", "line")] == ["credential", "warning", file, line]


@pytest.mark.parametrize("text", [f"<!-- {TOKEN} -->\nText", f"ghp_{'x' * 36}", "postgres://app:s3cret@localhost/db"])
def test_check_is_quiet_about_what_is_made_up_or_not_sent(clone, text):
    clone.commit({"CLAUDE.md": text})
    assert clone.json("check", "--agent", "claude-code")["findings"] == []


@pytest.mark.parametrize(
    "form",
    [
        *("ghp_{}", "github_pat_11{}_x", "glpat-{}", "sk-ant-api03-{}", "sk-proj-{}", "sk-{}", "AIza{}", "hf_{}"),
        *("xoxb-1234-{}", "sk_live_{}", "npm_{}", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{}", "a\\nghp_{}"),
        *("https://me:{}@db.acme.io/x", 'curl -H "Authorization: Bearer {}"', "aws_secret_access_key = {}abcd"),
        *("AccountKey={}abcd==", "https://hooks.slack.com/services/T0/B0/{}"),
    ],
)
def test_each_form_is_masked(form):
    text = f"before {form.format(RANDOM)} after"
    assert [credential.is_made_up for credential in credentials_in(text)] == [False]
    assert RANDOM[:8] not in masked(text)
    assert masked(text).startswith("before ")
    assert masked(text).endswith(" after")


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\\n", "\n> ", "\n    "])
def test_a_private_key_is_masked_whole(line_break):
    edge = "-----{} RSA PRIVATE KEY-----"
    lines = [edge.format("BEGIN"), "Proc-Type: 4,ENCRYPTED", "", KEY_LINE, KEY_LINE, "Zq9=", edge.format("END")]
    assert masked(line_break.join(lines)) == line_break.join([*lines[:3], "[withheld]", lines[-1]])


@pytest.mark.parametrize(
    "text",
    ["task-management-system-overview-page", "sk-learn", "https://host:8080/@scope", "https://me:${PASSWORD}@acme.io"],
)
def test_ordinary_text_is_left_alone(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("path", "is_secret"),
    [
        *(
            (path, True)
            for path in (".env", "a/.env.local", "default.pem", "secrets.prod.json", "secrets/db", "~/.ssh/x")
        ),
        *((path, False) for path in (".env.example", "secrets.md", "src/secrets/load.py", "tokens.json", "id_rsa.pub")),
    ],
)
def test_a_secret_is_known_by_its_name(path, is_secret):
    assert looks_secret(path) is is_secret


@pytest.mark.parametrize(
    "path",
    ["id_rsa.bak", "id_ed25519_work", ".env~", "prod.env.local", "a.tfvars.json", "a.tfstate.backup", ".envrc.local"],
)
def test_a_copy_or_variant_of_a_secret_file_is_secret(path):
    assert looks_secret(path)


@pytest.mark.parametrize(
    "text",
    [
        f"postgres://app:p@{RANDOM}@db.corp.io/x",
        f"postgres://app:%40{RANDOM}@db.corp.io/x",
        f"https://{RANDOM}@dev.azure.com/x",
        f"https://corp.io/?next=token%3D{TOKEN}",
        f"Authorization: Bearer  {RANDOM}",
        f"Server=tcp:db.corp.io,1433;User ID=app;Password={RANDOM};",
    ],
)
def test_a_credential_is_masked_in_a_url_or_a_connection_string(text):
    assert RANDOM not in masked(text)
    assert [credential.is_made_up for credential in credentials_in(text)] == [False]


def test_the_lines_of_a_key_that_looks_made_up_by_chance_stay_out_of_a_diff(clone):
    clone.commit({"CLAUDE.md": "Visible\n"})
    key = f"-----BEGIN RSA PRIVATE KEY-----\n000000{KEY_LINE}\n{KEY_LINE}\n-----END RSA PRIVATE KEY-----\n"
    clone.commit({"CLAUDE.md": key})
    assert RANDOM not in diff_output(clone, "HEAD~1", "HEAD")
