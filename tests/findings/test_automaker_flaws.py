"""Each trap of Automaker, and beside it a sound project that comes close."""

import json
from pathlib import Path

import pytest
from sandbox import with_header

CONTEXT = ".automaker/context"
FILE = f"{CONTEXT}/a.md"
METADATA = f"{CONTEXT}/context-metadata.json"
MEMORY = ".automaker/memory/m.md"
SETTINGS = ".automaker/settings.json"
AUTO_LOAD = {SETTINGS: '{"autoLoadClaudeMd": true}'}
IMPORTANT = {f".automaker/memory/{n}.md": with_header(importance=1) for n in range(6)}


def described(name):
    return json.dumps({"files": {name: {"description": "Style"}}}, indent=1)


# The files, the flaw, and the files that differ in the near miss, where None takes one away.
TRAPS = {
    "metadata without files": ({FILE: "A", METADATA: "{}"}, f"never-loads {METADATA}:1", {METADATA: '{"files": {}}'}),
    "metadata not JSON": ({FILE: "A", METADATA: "{\n,}"}, f"ignored-setting {METADATA}:2", {METADATA: None}),
    "metadata with a BOM": ({FILE: "A", METADATA: "\ufeff{}"}, f"ignored-setting {METADATA}:1", {FILE: None}),
    "description in another case": (
        {FILE: "A", METADATA: described("A.md")},
        f"ignored-setting {METADATA}:3",
        {METADATA: described("gone.md")},
    ),
    "extension": ({f"{FILE}c": "A"}, f"never-loads {FILE}c", {f"{FILE}c": None, f"{CONTEXT}/a.png": "A"}),
    "subfolder": ({f"{CONTEXT}/x/a.md": "A"}, f"never-loads {CONTEXT}/x/a.md", {FILE: Path("x/a.md")}),
    "subfolder, or put aside": (
        {f"{CONTEXT}/x/a.md": "A"},
        f"never-loads {CONTEXT}/x/a.md",
        {f"{CONTEXT}/x/a.md": None, f"{CONTEXT}/archive/a.md": "A"},
    ),
    "front matter": ({FILE: with_header(globs="*.ts")}, f"unscoped-rule {FILE}:2", {FILE: with_header(globs="'**'")}),
    "import": ({FILE: "@../../b.md", "b.md": "B"}, f"broken-import {FILE}:1", {FILE: "Use @acme/ui and `@b.md`."}),
    "UTF-16": ({FILE: "A".encode("utf-16")}, f"garbled-text {FILE}:1", {FILE: "\ufeffA"}),
    "dead link": ({FILE: Path("../../b.md")}, f"never-loads {FILE}", {"b.md": "B"}),
    "link out": ({FILE: Path("../../../b.md")}, f"outside-import {FILE}", {FILE: "A"}),
    "broken settings": ({SETTINGS: "{\n,}"}, f"ignored-setting {SETTINGS}:2", {SETTINGS: "{}"}),
    "CLAUDE.md removed": (
        {**AUTO_LOAD, f"{CONTEXT}/CLAUDE.md": "A"},
        f"never-loads {CONTEXT}/CLAUDE.md",
        {"CLAUDE.md": "A"},
    ),
    "memory silenced": ({**AUTO_LOAD, FILE: "A", MEMORY: "M"}, f"never-loads {MEMORY}", {FILE: None}),
    "memory silenced, or the stub": (
        {**AUTO_LOAD, FILE: "A", MEMORY: "M"},
        f"never-loads {MEMORY}",
        {MEMORY: None, ".automaker/memory/gotchas.md": "# Gotchas\n"},
    ),
    "root file in a feature run": (
        {SETTINGS: "{}", "AGENTS.md": "A"},
        "no-instructions AGENTS.md hint",
        {FILE: Path("../../AGENTS.md")},
    ),
    "root file, or not in use": (
        {SETTINGS: "{}", "CLAUDE.md": "A"},
        "no-instructions CLAUDE.md hint",
        {SETTINGS: None},
    ),
    "memory after a BOM": (
        {MEMORY: "\ufeff" + with_header(tags="[api]")},
        f"garbled-text {MEMORY}:1",
        {MEMORY: with_header(tags="[api]").replace("\n", "\r\n")},
    ),
    "block list": ({MEMORY: "---\ntags:\n- api\n---\nM"}, f"never-loads {MEMORY}:2", {MEMORY: with_header(tags="[]")}),
    "tags with hyphens": (
        {MEMORY: with_header(tags="[rate-limit]")},
        f"never-loads {MEMORY}:2 hint",
        {MEMORY: with_header(tags="[rate-limit, API]")},
    ),
    "quoted importance": (
        {MEMORY: with_header(importance='"0.9"')},
        f"never-loads {MEMORY}:2",
        {MEMORY: with_header(importance=0.9)},
    ),
    "too many important": (IMPORTANT, "never-loads .automaker/memory/5.md", {".automaker/memory/5.md": "M"}),
    "memory's extension": ({f"{MEMORY}x": "M"}, f"never-loads {MEMORY}x", {f"{MEMORY}x": None, MEMORY: "M"}),
}


def problems(box, files, **scenario):
    project, asked = box.write(files).ask("automaker", **scenario)
    reported = project.context(asked, audit=True).problems
    return [
        f"{problem.code} {problem.path}" + f":{problem.line}" * bool(problem.line) + " hint" * problem.is_hint
        for problem in reported
    ]


@pytest.mark.parametrize("home", [True, False])
@pytest.mark.parametrize("name", TRAPS)
def test_the_trap_is_one_flaw(box, name, home):
    files, expected, _ = TRAPS[name]
    assert problems(box, files, home=home) == [expected]


@pytest.mark.parametrize("name", TRAPS)
def test_its_near_miss_is_none(box, name):
    files, _, mended = TRAPS[name]
    assert problems(box, {path: text for path, text in (files | mended).items() if text is not None}) == []


def test_the_encoding_of_a_memory_matters_only_if_it_is_sent(box):
    assert problems(box, {".automaker/memory/_index.md": "x".encode("utf-16")}) == []
    assert problems(box, {MEMORY: "x".encode("utf-16")}) == [f"garbled-text {MEMORY}:1"]


def test_context_files_do_not_stand_in_for_the_root_file_in_a_feature_run(box):
    assert problems(box, {FILE: "A", "CLAUDE.md": "Other"}) == []
    assert problems(box, {}, options={"mode": "feature"}) == ["no-instructions CLAUDE.md hint"]
    assert problems(box, AUTO_LOAD, options={"mode": "feature"}) == []
