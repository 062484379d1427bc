"""Files as people save and type them: the result is the clean file's, or a status and a finding name the cause."""

import codecs
import re
import unicodedata

import pytest
import valid_repository

from whatloads import config
from whatloads.agents import registry
from whatloads.agents.registry import DEFAULT_AGENTS
from whatloads.checks import baseline
from whatloads.checks.audit import audit
from whatloads.errors import UsageError


def capitalised(text):
    return re.sub(r'(?m)^(\s*"?)([a-z])(?=[\w.]*"?(?::| =))', lambda key: key[1] + key[2].upper(), text)


# How a file is saved, and the words that name it as a cause. Without words, no agent may differ.
FORMS = {
    "BOM": (lambda text: codecs.BOM_UTF8 + text.encode(), "BOM"),
    "CRLF": (lambda text: text.replace("\n", "\r\n"), None),
    "CR": (lambda text: text.replace("\n", "\r") if text.startswith("---") else text, "lone CR"),
    "UTF-16": (lambda text: text.replace("\n", "\r\n").encode("utf-16"), "UTF-16|not (saved as |valid )?UTF-8"),
    "trailing spaces": (lambda text: text.replace("\n", "  \n"), "space"),
    "no last line end": (lambda text: text.rstrip("\n"), None),
    "blank first line": (lambda text: "\n" + text, "blank line|stands? (above|before)|line 1|first line"),
    "leading space": (lambda text: " " + text, "space|stands? (above|before)|line 1|first line"),
    "space before colon": (lambda text: re.sub(r"(?m)^(\w+):", r"\1 :", text), "space"),
    "capital keys": (capitalised, "letter case|[Dd]id you mean|`[A-Z]"),
}
VALID = valid_repository.files()


def question(box, agent):
    return box.ask(agent, attach=[valid_repository.ATTACHED], options={"trust": "true"} if agent == "codex" else {})


def result(context):
    """Less the form itself, which shows wherever a text is sent as it is."""
    sent = "".join(context.prompt.replace("\ufeff", "").lower().split())
    return sent, {file_status.path: file_status.status for file_status in context.files}


def files_read(box, agent):
    project, scenario = question(box, agent)
    read, content = set(), project.source.content
    project.source.content = lambda path: read.add(path) or content(path)
    clean = result(project.context(scenario))
    return clean, [path for path in VALID if box.path(path) in read and path != valid_repository.ATTACHED]


@pytest.mark.parametrize("agent", [*DEFAULT_AGENTS, "devin"])
def test_each_form_of_each_file_is_read_as_the_clean_one_or_the_cause_is_named(box, agent):
    clean, files = files_read(box.write(VALID), agent)
    assert len(files) > 3
    unexplained = []
    for path in files:
        for form, (save, words) in FORMS.items():
            project, scenario = question(box.write({path: save(VALID[path])}), agent)
            if result(context := project.context(scenario)) == clean:
                continue
            messages = [notice.text for notice in context.notices if notice.path == path]
            messages += [file_status.reason for file_status in context.files if file_status.path == path]
            findings = [f"{f.message} {f.fix}" for f in audit(project, scenario, [agent]).findings if f.path == path]
            if not (words and re.search(words, " ".join(messages)) and re.search(words, " ".join(findings))):
                unexplained.append((path, form, messages, findings))
        box.write({path: VALID[path]})
    assert not unexplained, "\n".join(map(str, unexplained))


def test_a_typo_that_an_agent_forgives_is_not_reported(box):
    path = ".agents/skills/s/SKILL.md"
    box.write({path: "---\nname: s\nDescription: Ships\n---\nbody"})
    assert "letter case" not in box.context("gemini-cli").file_statuses[path].reason
    assert "the key Description is in the wrong letter case (line 3)" in box.context("codex").file_statuses[path].reason


@pytest.mark.parametrize(
    ("text", "cause"), [("budget = 1\rignore = []\r", ":1: .*lone CR"), ("\nbudget =\xa01", ":2: .*no-break space")]
)
def test_what_an_editor_does_not_show_in_toml_is_named(box, text, cause):
    with pytest.raises(UsageError, match=cause):
        box.write({config.FILE_NAME: text}).context()


@pytest.mark.parametrize("form", FORMS)
def test_the_teams_settings(box, form):
    text = 'agents = ["codex"]\nbudget = 900\n'
    project, _ = box.write({config.FILE_NAME: FORMS[form][0](text)}).ask()
    if form == "capital keys":
        with pytest.raises(UsageError, match=r':1: there is no key "Agents". Did you mean .?agents'):
            config.load(project.disk(), project.root)
    else:
        team = config.load(project.disk(), project.root)
        assert (team.agents, team.budget) == (("codex",), 900)


DESCRIPTION = """\
name = "Acmé Bot"

[[step]]
load = "rules"
in = ["{root}/.acme/rules"]
names = ["*.md"]
"""
BASELINE = """\
{
  "version": 1,
  "findings": [
    {"path": "café.md", "code": "dead-glob", "severity": "warning", "agents": ["codex"], "fingerprint": "0a"}
  ]
}
"""
HARMLESS_FORMS = {
    **{form: save for form, (save, _) in FORMS.items() if form != "capital keys"},
    "BOM and CRLF": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "double spacing": lambda text: "\n\n" + text.replace("\n", "\n\n"),
}
REFUSED_FORMS = {
    "UTF-16 without a BOM": (lambda text: text.encode("utf-16-le"), "1: .*NUL bytes, as UTF-16 does"),
    "appended to by PowerShell": (lambda text: text.encode() + "x\r\n".encode("utf-16-le"), r"\d: .*NUL bytes"),
    "two BOMs": (lambda text: "\ufeff\ufeff" + text, "1: .*stray BOM"),
    "joined to a file with a BOM": (lambda text: text.replace("\n", "\n\ufeff", 1), "2: .*stray BOM"),
    "curly quotes": (lambda text: re.sub(r'"(.*?)"', "\u201c\\1\u201d", text), r"\d: .*curly quotes"),
}
OWN_FILES = {
    config.FILE_NAME: 'agents = ["codex"]\nbudget = 900\n',
    baseline.FILE_NAME: BASELINE,
    ".whatloads/agents/acme.toml": DESCRIPTION,
}


def with_team_agents(project, scenario):
    with registry.scope():
        registry.bind(project.roster)
        return project.context(scenario)


def read_own_files(box, changed):
    project, scenario = box.write({**OWN_FILES, ".acme/rules/a.md": "Use tabs.", **changed}).ask("acme")
    statuses = {file.path: file.status for file in with_team_agents(project, scenario).files}
    accepted = [entry.subject.path for entry in baseline.load(project, scenario)]
    return config.load(project.disk(), project.root).budget, accepted, statuses


@pytest.mark.parametrize("form", HARMLESS_FORMS)
def test_our_own_files_are_read_in_any_usual_form(box, form):
    saved = {path: HARMLESS_FORMS[form](text) for path, text in OWN_FILES.items()}
    assert read_own_files(box, saved) == (900, ["café.md"], {".acme/rules/a.md": "loaded"})


@pytest.mark.parametrize("form", REFUSED_FORMS)
@pytest.mark.parametrize("path", OWN_FILES)
def test_a_character_that_is_hard_to_see_is_named_with_its_file(box, path, form):
    save, cause = REFUSED_FORMS[form]
    with pytest.raises(UsageError, match=f"{re.escape(path)}:{cause}"):
        read_own_files(box, {path: save(OWN_FILES[path])})


def test_a_description_may_have_its_accents_apart_from_their_letters(box):
    saved = {".whatloads/agents/acme.toml": unicodedata.normalize("NFD", DESCRIPTION)}
    assert read_own_files(box, saved)[2] == {".acme/rules/a.md": "loaded"}


@pytest.mark.parametrize(
    ("path", "saved", "message"),
    [
        (".whatloads/agents/acme.toml", DESCRIPTION.encode("cp1252"), "1: a string in name is not valid UTF-8"),
        (".whatloads/agents/acme.toml", DESCRIPTION.replace("é ", "e\xa0"), "1: .*no-break space"),
        (".whatloads/agents/acme.toml", capitalised(DESCRIPTION), '1: there is no key "Name" here. Did you mean name'),
        (".whatloads/agents/acme.toml", DESCRIPTION.replace("/", "\\\\"), "5: .*not a backslash"),
        (".whatloads/agents/Acme.toml", DESCRIPTION, "1: .*lower-case letters.*: acme.toml"),
        (".whatloads/agents/acme.TOML", DESCRIPTION, "1: .*lower-case letters.*: acme.toml"),
        (".whatloads/agents/acme.toml.txt", DESCRIPTION, "1: .*end in .toml: acme.toml"),
        (".whatloads/Agents/acme.toml", DESCRIPTION, "1: the folder must be named .whatloads/agents"),
        (".Whatloads/agents/acme.toml", DESCRIPTION, "1: the folder must be named .whatloads/agents"),
    ],
)
def test_a_description_that_cannot_be_used_says_why_to_whoever_asks_for_its_agent(box, path, saved, message):
    project, scenario = box.write({path: saved, config.FILE_NAME: 'agents = ["acme"]'}).ask("acme")
    with pytest.raises(UsageError, match=f"{re.escape(path)}:{message}"):
        with_team_agents(project, scenario)


def test_a_baseline_in_the_wrong_letter_case_says_so(box):
    with pytest.raises(UsageError, match=r"Whatloads-Baseline.json is not read, because of its letter case"):
        baseline.load(*box.write({".Whatloads-Baseline.json": BASELINE}).ask())
    with pytest.raises(UsageError, match=':2: the key "Version" must be in lower case'):
        baseline.load(*box.write({baseline.FILE_NAME: capitalised(BASELINE)}).ask())


RULE = '---\ntrigger: glob\nglobs: "src/**"\n---\nUse tabs.\n'


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (RULE.encode("utf-16-le"), "NUL bytes"),
        (RULE.encode() + "More.\r\n".encode("utf-16-le"), "NUL bytes"),
        (HARMLESS_FORMS["double spacing"](RULE), "blank line"),
        (REFUSED_FORMS["curly quotes"][0](RULE), 'Write "src/**": quotes are part of the pattern'),
    ],
)
def test_a_finding_names_a_rare_form_of_a_rule(box, saved, cause):
    project, scenario = box.write({".windsurf/rules/a.md": saved, "src/a.ts": ""}).ask("windsurf")
    assert cause in " ".join(f"{each.message} {each.fix}" for each in audit(project, scenario, ["windsurf"]).findings)
