"""Tests each pitfall of Automaker, and a near miss for it."""

import json
from pathlib import Path

import pytest
from problem_cases import assert_case, pitfall, problems_of, summary, with_near_misses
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


PITFALLS = [
    pitfall(
        "metadata without files",
        f"never-loads {METADATA}:1 missing:files",
        {FILE: "A", METADATA: "{}"},
        {METADATA: '{"files": {}}'},
    ),
    pitfall(
        "metadata not JSON", f"ignored-setting {METADATA}:2 syntax", {FILE: "A", METADATA: "{\n,}"}, {METADATA: None}
    ),
    pitfall(
        "metadata with a BOM", f"ignored-setting {METADATA}:1 bom", {FILE: "A", METADATA: "\ufeff{}"}, {FILE: None}
    ),
    pitfall(
        "description in another case",
        f"ignored-setting {METADATA}:3 key:A.md",
        {FILE: "A", METADATA: described("A.md")},
        {METADATA: described("gone.md")},
    ),
    pitfall("extension", f"never-loads {FILE}c name", {f"{FILE}c": "A"}, {f"{FILE}c": None, f"{CONTEXT}/a.png": "A"}),
    pitfall("subfolder", f"never-loads {CONTEXT}/x/a.md folder", {f"{CONTEXT}/x/a.md": "A"}, {FILE: Path("x/a.md")}),
    pitfall(
        "subfolder, or put aside",
        f"never-loads {CONTEXT}/x/a.md folder",
        {f"{CONTEXT}/x/a.md": "A"},
        {f"{CONTEXT}/x/a.md": None, f"{CONTEXT}/archive/a.md": "A"},
    ),
    pitfall(
        "front matter",
        f"unscoped-rule {FILE}:2 key:globs",
        {FILE: with_header(globs="*.ts")},
        {FILE: with_header(globs="'**'")},
    ),
    pitfall(
        "import",
        f"broken-import {FILE}:1 import:../../b.md",
        {FILE: "@../../b.md", "b.md": "B"},
        {FILE: "Use @acme/ui and `@b.md`."},
    ),
    pitfall("UTF-16", f"garbled-text {FILE}:1 utf-16", {FILE: "A".encode("utf-16")}, {FILE: "\ufeffA"}),
    pitfall("dead link", f"never-loads {FILE} link", {FILE: Path("../../b.md")}, {"b.md": "B"}),
    pitfall("link out", f"outside-import {FILE} link", {FILE: Path("../../../b.md")}, {FILE: "A"}),
    pitfall("broken settings", f"ignored-setting {SETTINGS}:2 syntax", {SETTINGS: "{\n,}"}, {SETTINGS: "{}"}),
    pitfall(
        "CLAUDE.md removed",
        f"never-loads {CONTEXT}/CLAUDE.md name",
        {**AUTO_LOAD, f"{CONTEXT}/CLAUDE.md": "A"},
        {"CLAUDE.md": "A"},
    ),
    pitfall(
        "memory silenced",
        f"never-loads {MEMORY} key:autoLoadClaudeMd",
        {**AUTO_LOAD, FILE: "A", MEMORY: "M"},
        {FILE: None},
    ),
    pitfall(
        "memory silenced, or the stub",
        f"never-loads {MEMORY} key:autoLoadClaudeMd",
        {**AUTO_LOAD, FILE: "A", MEMORY: "M"},
        {MEMORY: None, ".automaker/memory/gotchas.md": "# Gotchas\n"},
    ),
    pitfall(
        "root file in a feature run",
        "no-instructions AGENTS.md feature hint",
        {SETTINGS: "{}", "AGENTS.md": "A"},
        {FILE: Path("../../AGENTS.md")},
    ),
    pitfall(
        "root file, or not in use",
        "no-instructions CLAUDE.md feature hint",
        {SETTINGS: "{}", "CLAUDE.md": "A"},
        {SETTINGS: None},
    ),
    pitfall(
        "memory after a BOM",
        f"garbled-text {MEMORY}:1 bom",
        {MEMORY: "\ufeff" + with_header(tags="[api]")},
        {MEMORY: with_header(tags="[api]").replace("\n", "\r\n")},
    ),
    pitfall(
        "block list",
        f"never-loads {MEMORY}:2 type:tags",
        {MEMORY: "---\ntags:\n- api\n---\nM"},
        {MEMORY: with_header(tags="[]")},
    ),
    pitfall(
        "tags with hyphens",
        f"never-loads {MEMORY}:2 key:tags hint",
        {MEMORY: with_header(tags="[rate-limit]")},
        {MEMORY: with_header(tags="[rate-limit, API]")},
    ),
    pitfall(
        "quoted importance",
        f"never-loads {MEMORY}:2 type:importance",
        {MEMORY: with_header(importance='"0.9"')},
        {MEMORY: with_header(importance=0.9)},
    ),
    pitfall(
        "too many important", "never-loads .automaker/memory/5.md budget", IMPORTANT, {".automaker/memory/5.md": "M"}
    ),
    pitfall(
        "memory's extension", f"never-loads {MEMORY}x name", {f"{MEMORY}x": "M"}, {f"{MEMORY}x": None, MEMORY: "M"}
    ),
]


def problems(box, files, **scenario):
    return [summary(problem) for problem in problems_of(box, "automaker", files, home=True, **scenario)]


@pytest.mark.parametrize("home", [True, False])
@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case, home):
    assert_case(box, "automaker", case, home=home)


def test_the_encoding_of_a_memory_matters_only_if_it_is_sent(box):
    assert problems(box, {".automaker/memory/_index.md": "x".encode("utf-16")}) == []
    assert problems(box, {MEMORY: "x".encode("utf-16")}) == [f"garbled-text {MEMORY}:1 utf-16"]


def test_context_files_do_not_stand_in_for_the_root_file_in_a_feature_run(box):
    assert problems(box, {FILE: "A", "CLAUDE.md": "Other"}) == []
    assert problems(box, {}, options={"mode": "feature"}) == ["no-instructions CLAUDE.md feature hint"]
    assert problems(box, AUTO_LOAD, options={"mode": "feature"}) == []
