"""Rewriting a rule's patterns, read back by the agents' own parsers."""

import codecs
import random
import re
from functools import partial

import pytest
import yaml

from whatloads.agents.registry import AGENTS
from whatloads.edits.rewrite import diff, rewrite
from whatloads.engine.scoping import Reach
from whatloads.errors import SaveError


def reading(path, *agents):
    return {agent: partial(AGENTS[agent].scoping.read, f"/repo/{path}") for agent in agents}


GITHUB = partial(reading, ".github/instructions/a.instructions.md")
COPILOT = GITHUB("copilot-vscode", "copilot-cli", "intent-coding")
CLI = GITHUB("copilot-cli")
CLAUDE = reading(".claude/rules/a.md", "claude-code")
SHARED = reading(".claude/rules/a.md", "claude-code", "copilot-vscode", "copilot-cli", "intent-coding")
CURSOR = reading(".cursor/rules/a.mdc", "cursor")
CURSOR_AND_INTENT = reading(".cursor/rules/a.mdc", "cursor", "intent-coding")
PRAISON = reading(".praisonai/rules/a.md", "praisonai")
TWO = ("a/**", "b/**")


def rule(header):
    return f"---\n{header}\n---\nBody\n".encode()


@pytest.mark.parametrize(
    ("readers", "before", "patterns", "after"),
    [
        # The present shape and quotes stay.
        (COPILOT, "applyTo: x", TWO, "applyTo: a/**,b/**"),
        (COPILOT, "applyTo: 'x, y'", TWO, "applyTo: 'a/**, b/**'"),
        (COPILOT, 'applyTo:   "x"  # why', TWO, 'applyTo:   "a/**,b/**"  # why'),
        (SHARED, "paths: ['x']", TWO, "paths: ['a/**', 'b/**']"),
        (SHARED, 'paths: [ a/**,"x" ] # why', TWO, 'paths: [ a/**,"b/**" ] # why'),
        (SHARED, "paths:\n- x", TWO, "paths:\n- a/**\n- b/**"),
        (SHARED, "paths:\n    -  'x'\nz: 1", TWO, "paths:\n    -  'a/**'\n    -  'b/**'\nz: 1"),
        (CURSOR, "globs: *.c", ("*.ts", "*.tsx"), "globs: *.ts,*.tsx"),
        (CURSOR, "globs: [ab]*.c", ("*.ts",), "globs: *.ts"),
        (CURSOR, "globs:*.c", ("*.ts",), "globs: *.ts"),
        (CURSOR, "globs: \nalwaysApply: false", ("*.ts",), "globs: *.ts\nalwaysApply: false"),
        (CURSOR, "globs: *.c # why", ("*.h",), "globs: *.h # why"),
        # They change for a reader, or for YAML.
        (COPILOT, "applyTo: x", ("**/*.ts",), 'applyTo: "**/*.ts"'),
        (GITHUB("copilot-vscode"), "applyTo: **/*.c", ("**/*.ts",), 'applyTo: "**/*.ts"'),
        (COPILOT, "applyTo: **/*.c", ("**/*.c",), 'applyTo: "**/*.c"'),
        (COPILOT, "applyTo: ['x']", TWO, "applyTo: 'a/**,b/**'"),
        (COPILOT, "applyTo: # why\n  # one\n  - 'x' # two", TWO, "applyTo: 'a/**,b/**' # why\n  # one\n  # two"),
        (CURSOR_AND_INTENT, "globs: *.c", ("*.ts",), 'globs: "*.ts"'),
        (SHARED, 'paths: "x" # why', ("*.{c,h}",), 'paths: # why\n  - "*.{c,h}"'),
        (SHARED, "paths:\n  - *.c # why\n  - x", ("*.c", "y"), 'paths:\n  - "*.c" # why\n  - y'),
        (PRAISON, "activation: glob\nglobs: x", TWO, "activation: glob\nglobs: [a/**, b/**]"),
        # Awkward patterns.
        (CLI, "applyTo: x", ("!a",), 'applyTo: "!a"'),
        (CLI, "applyTo: x", ("[ab]",), 'applyTo: "[ab]"'),
        (CLI, "applyTo: x", ("{a,b}/c",), 'applyTo: "{a,b}/c"'),
        (CLI, "applyTo: x", ("a,b",), "applyTo:\n  - a,b"),
        (COPILOT, "applyTo: x", ("a #b",), 'applyTo: "a #b"'),
        (COPILOT, "applyTo: x", ("c#/é/日本",), "applyTo: c#/é/日本"),
        (CURSOR, "globs: x", ("a #b",), 'globs: "a #b"'),
        (COPILOT, "applyTo: x", ("true",), 'applyTo: "true"'),
        (COPILOT, "applyTo: 'x'", ("it's",), "applyTo: 'it''s'"),
        (COPILOT, 'applyTo: "x"', ('a\\["b',), 'applyTo: "a\\\\[\\"b"'),
        (COPILOT, "applyTo: x", ("a\nb",), 'applyTo: "a\\u000ab"'),
        (CLAUDE, "paths: x", ("a---b",), 'paths: "a--\\x2db"'),
        (SHARED, "paths: [x]", ("a/{b,c}",), 'paths: ["a/{b,c}"]'),
        # No patterns.
        (COPILOT, "applyTo: x # why", (), "applyTo: # why"),
        (COPILOT, "applyTo: 'x'", (), "applyTo: ''"),
        (SHARED, "paths: [x]", (), "paths: []"),
        (SHARED, "paths:\n  - x # why\nz: 1", (), "paths: []\n  # why\nz: 1"),
        # Items keep their lines, and comments stay.
        (SHARED, "paths:\n  - 'a' # 1\n\n  # 2\n  - b", ("a", "n", "b"), "paths:\n  - 'a' # 1\n  - n\n\n  # 2\n  - b"),
        (SHARED, "paths:\n  - 'a' # 1\n  - b # 2", ("b", "a"), "paths:\n  - b # 2\n  - 'a' # 1"),
        (SHARED, "paths:\n  - a # 1\n  - b # 2\n  # 3", ("a", "n"), "paths:\n  - a # 1\n  - n # 2\n  # 3"),
        (SHARED, "paths:\n  - a # 1\n  - b", ("b",), "paths:\n  # 1\n  - b"),
        (SHARED, "paths:\n  - 'a #b'\n  - c", ("c",), "paths:\n  - c"),
        # Values of several lines.
        (COPILOT, "applyTo: >- # why\n  x,\n  # y\n\nz: 1", TWO, 'applyTo: "a/**, b/**" # why\n\nz: 1'),
        (COPILOT, "applyTo: |\n  x\nz: 1", TWO, 'applyTo: "a/**,b/**"\nz: 1'),
        (COPILOT, "applyTo: x,\n  y\nz: 1", TWO, "applyTo: a/**, b/**\nz: 1"),
        (COPILOT, "applyTo:\n  'x,\n  #y'\nz: 1", TWO, "applyTo: 'a/**, b/**'\nz: 1"),
        (SHARED, "paths: [\n  'a/**' # 1\n]\nz: 1", TWO, "paths: [\n  'a/**', # 1\n  'b/**'\n]\nz: 1"),
        (SHARED, "paths:\n  [\n    'x',\n  ]", TWO, "paths:\n  [\n    'a/**',\n    'b/**',\n  ]"),
        (SHARED, "paths: [x, # 1\n  y] # 2", TWO, "paths: [a/**, b/**] # 1\n  # 2"),
        (SHARED, "paths:\n  - >-\n    x\n  - y", TWO, "paths:\n  - a/**\n  - b/**"),
        (SHARED, "paths:\n  include: x\nz: 1", TWO, "paths: a/**,b/**\nz: 1"),
        # Finding the key.
        (COPILOT, "'applyTo' : x", ("n",), "'applyTo' : n"),
        (CLAUDE, "paths: x\nz: 1\npaths: y", ("n",), "paths: n\nz: 1\npaths: n"),
        (COPILOT, "d: |\n  applyTo: x\napplyTo: y", ("n",), "d: |\n  applyTo: x\napplyTo: n"),
        (COPILOT, 'd: "\napplyTo: x\n"\napplyTo: y', ("n",), 'd: "\napplyTo: x\n"\napplyTo: n'),
        (COPILOT, "m:\n  applyTo: x\n# end", ("n",), 'm:\n  applyTo: x\n# end\napplyTo: "n"'),
        (COPILOT, "  d: 1", ("n",), '  d: 1\n  applyTo: "n"'),
        (CLI, "d: a: b\nh: [a] [b\napplyTo: x\ne: 'it's", ("n",), "d: a: b\nh: [a] [b\napplyTo: n\ne: 'it's"),
        (CLI, "applyTo: x\n  d: slipped", ("n",), "applyTo: n\n  d: slipped"),
        (CLAUDE, "d: &p x\npaths: *p", ("n",), "d: &p x\npaths: n"),
        (CLAUDE, "paths: &unused [x]", ("n",), "paths: [n]"),
        (SHARED, "d: 1", TWO, 'd: 1\npaths:\n  - "a/**"\n  - "b/**"'),
        (CURSOR, "d: 1", ("*.c",), "d: 1\nglobs: *.c"),
    ],
)
def test_forms(readers, before, patterns, after):
    key = next(iter(readers.values()))(rule(before)).key
    assert rewrite(rule(before), key, patterns, readers) == (rule(after), {})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b'---\napplyTo: "n"\n---\n'),
        (b"---\n---", b'---\napplyTo: "n"\n---'),
        (b"a\r\napplyTo: x", b'---\r\napplyTo: "n"\r\n---\r\na\r\napplyTo: x'),
        (b"\xef\xbb\xbfa", b'\xef\xbb\xbf---\napplyTo: "n"\n---\na'),
        (b"a\n---\napplyTo: x\n---\n", b'---\napplyTo: "n"\n---\na\n---\napplyTo: x\n---\n'),
        (b"--- \r\nd: \xe9\napplyTo: x\r\n---\n\xff\r", b"--- \r\nd: \xe9\napplyTo: n\r\n---\n\xff\r"),
        (b"---\rapplyTo: x\r---\r", b"---\rapplyTo: n\r---\r"),
    ],
)
def test_other_bytes_stay(before, after):
    assert rewrite(before, "applyTo", ("n",), GITHUB("intent-coding")) == (after, {})


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_stays_even_if_damaged(encoding):
    def file(value):
        return f"\ufeff---\r\napplyTo: {value}\r\n---\r\n\ud800!".encode(encoding, "surrogatepass") + b"x"

    assert rewrite(file("x"), "applyTo", ("é😀",), GITHUB("intent-coding")) == (file("é😀"), {})


@pytest.mark.parametrize("data", [rule("applyTo: >-\n  a/** ,b/**"), codecs.BOM_UTF8 + rule("applyTo: a/** ,b/**")])
def test_the_same_patterns_change_nothing(data):
    assert rewrite(data, "applyTo", TWO, GITHUB("copilot-cli", "copilot-vscode")).data == data


def test_no_patterns_add_no_key():
    assert rewrite(b"Body", "applyTo", (), COPILOT) == (b"Body", {})


def test_a_pattern_for_everything_is_no_misreading():
    assert rewrite(rule("paths: x"), "paths", ("**",), SHARED) == (rule('paths: "**"'), {})


@pytest.mark.parametrize(
    ("readers", "before", "patterns", "after", "warning"),
    [
        (
            COPILOT,
            "applyTo: 'x'",
            ("*.{c,h}",),
            "applyTo: '*.{c,h}'",
            'intent-coding will read the patterns as "*.{c" and "h}".',
        ),
        (
            GITHUB("intent-coding", "copilot-vscode", "copilot-cli"),
            "applyTo: 'x'",
            ("*.{c,h}",),
            "applyTo:\n  - '*.{c,h}'",
            "copilot-vscode will apply the rule to no file: applyTo (line 2) is a list, but must be a string.",
        ),
        (
            CURSOR,
            "globs: x\nalwaysApply: true",
            ("n",),
            "globs: n\nalwaysApply: true",
            "cursor will apply the rule to every file: alwaysApply is true (line 3).",
        ),
        (
            reading(".claude/rules/a.md", "claude-code", "copilot-cli"),
            "paths: x\napplyTo: y",
            ("n",),
            "paths: n\napplyTo: y",
            'copilot-cli reads applyTo, not paths, and will use "y".',
        ),
    ],
)
def test_warnings(readers, before, patterns, after, warning):
    key = next(iter(readers.values()))(rule(before)).key
    data, warnings = rewrite(rule(before), key, patterns, readers)
    assert (data, list(warnings.values())) == (rule(after), [warning])


@pytest.mark.parametrize(
    ("data", "pattern", "message"),
    [
        (b"---\npaths: x\nBody", "n", "line 1.*no second ---"),
        (b"---\npaths: x\n----\n---\n", "n", "line 3.*text follows"),
        (b"\n---\npaths: x\n---\n", "n", "line 2.*top of the file"),
        (rule("d: 1\npaths: &p [x]\nother: *p"), "n", "line 3.*anchor &p"),
        (rule("paths:\n  - &p x\nother: [*p]"), "n", "line 2.*anchor &p"),
        (rule("{paths: x}"), "n", "line 2.*key: value"),
        (rule("paths: x") + b"caf\xe9", "é", "line 2.*not UTF-8"),
        (rule("paths: x"), "\udce9", "line 2.*not a valid character"),
        ("---\n".encode("utf-16-le"), "n", "line 1.*neither UTF-8"),
        ("---\n".encode("utf-32"), "n", "line 1.*neither UTF-8"),
        pytest.param(rule("#" * 300_000), "n", "line 1.*characters long", id="huge"),
    ],
)
def test_refusals(data, pattern, message):
    with pytest.raises(SaveError, match=message):
        rewrite(data, "paths", (pattern,), CLAUDE)


def test_diff():
    before = "\ufeff---\r\na: 1\r\nb: 2\r\npaths: é\r\n---\r\n1\r\n2\r\n3"
    lines = diff(before.encode("utf-16-le"), before.replace("é", "n").encode("utf-16-le"))
    assert lines == ["@@ -2,5 +2,5 @@", " a: 1", " b: 2", "-paths: é", "+paths: n", " ---", " 1"]
    assert diff(b"", b"---\n---\n") == ["@@ -0,0 +1,2 @@", "+---", "+---"]
    assert diff(b"a\n", b"a\n") == []


PIECES = ["src", "**", "*", "/", "/", ".ts", "{a,b}", "[id]", "!", "#", " #", "'", '"', "\\", "é", "😀", ": ", "?"]
PIECES += [",", "{", "[", "&", "- ", "---", "1", "no", "|", "%"]
VALUES = [" old", " 'old, x'", ' "old"©', "©", " [old, 'x']©", "©\n  - old©\n ©\n\n  - 'x'", "\n- old\n- x©"]
VALUES += [" >-©\n  old,\n  x", " [©\n  old,©\n  x\n ]", " old,\n  x©", '\n  "old,\n  x"', " [old,©\n  x]"]
NEIGHBOURS = ["a{}: text", "b{}: 'it''s # so'", "c{}: |\n  KEY: no\n\n  # text", "d{}:\n  KEY: [no]", "e{}:\n- 1"]
NEIGHBOURS += ["# KEY: {}", "", 'f{}: "two\n  KEY: lines"', "KEYs{}: é"]
NOT_YAML = ["g{}: a: b", "h{}: *.c", "i{}: [a] [b]", "j{}: @me"]
SETTINGS = [("applyTo", COPILOT), ("paths", SHARED), ("globs", CURSOR_AND_INTENT), ("globs", PRAISON)]


def some_patterns(rng):
    made = ("".join(rng.choices(PIECES, k=rng.randint(1, 4))).strip() for _ in range(rng.randint(0, 3)))
    patterns = [*made, *rng.sample(["old", "x"], rng.randint(0, 2))]
    return tuple(rng.sample(patterns, len(patterns)))


@pytest.mark.parametrize("seed", range(8))
def test_nothing_changes_but_the_value(seed):
    """The file is built from parts, so where the value lies is known without looking for it."""
    rng = random.Random(seed)
    understood = 0
    for _ in range(120):
        key, readers = rng.choice(SETTINGS)
        readers = dict(rng.sample(list(readers.items()), rng.randint(1, len(readers))))
        is_yaml = rng.random() < 0.8
        others = [
            line.format(n) + "\n" for n, line in enumerate(rng.choices(NEIGHBOURS + NOT_YAML * (not is_yaml), k=4))
        ]
        cut = rng.randint(0, 4)
        value = re.sub("©", lambda match: rng.choice(["", f" # note{match.start()}."]), rng.choice(VALUES)) + "\n"
        parts = ["---\nactivation: glob\n" + "".join(others[:cut]) + "KEY:", value, "".join(others[cut:]) + "---"]
        parts[2] += rng.choice(["", "\n", "\nBody\n---\nKEY: body\n---\né"])
        ends = rng.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
        parts = ["".join(rng.choice(ends) if c == "\n" else c for c in part.replace("KEY", key)) for part in parts]
        bom, encoding = rng.choice([("", "utf-8")] * 6 + [("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be")])
        head, old, tail = (part.encode(encoding) for part in (bom + parts[0], *parts[1:]))
        patterns = some_patterns(rng)

        data, warnings = rewrite(head + old + tail, key, patterns, readers)

        assert data.startswith(head) and data[len(head) :].endswith(tail)
        new = data[len(head) : -len(tail)].decode(encoding)
        assert sorted(re.findall(r"# note\d+\.", new)) == sorted(re.findall(r"# note\d+\.", value))
        assert set(re.findall(r"\r?\n", new)) <= set(ends) and new.endswith("\n")
        if is_yaml and key != "globs" and not warnings:
            before, after = (
                yaml.load(parts[0][3:] + middle + parts[2].partition("---")[0], yaml.CBaseLoader)
                for middle in (parts[1], new)
            )
            assert list((before | {key: None}).items()) == list((after | {key: None}).items())
        for name, read in readers.items():
            if name not in warnings:
                understood += 1
                assert read(data).patterns == patterns
        assert rewrite(data, key, patterns, readers).warnings == warnings
    assert understood > 80


@pytest.mark.parametrize("seed", range(4))
def test_a_single_yaml_reader_understands_any_patterns(seed):
    rng = random.Random(seed)
    for _ in range(100):
        data, patterns = rule("applyTo:" + rng.choice(VALUES).replace("©", " # note")), some_patterns(rng)
        for _ in range(2):
            data, warnings = rewrite(data, "applyTo", patterns, CLI)
            scope = CLI["copilot-cli"](data)
            assert (scope.patterns, warnings) == (patterns, {})
            assert scope.reach is not Reach.NEVER
            patterns = some_patterns(rng)


@pytest.mark.parametrize("seed", range(4))
def test_noise_is_rewritten_or_refused(seed):
    rng = random.Random(seed)
    noise = [*PIECES, "\n", "\n", "\r", "\n  ", "\n  - ", "\npaths:", "\npaths: ", "]", "}", "\t", "\0", "\x85", " "]
    for _ in range(300):
        data = b"---\nd: 1\n" + "".join(rng.choices(noise, k=rng.randint(0, 14))).encode() + b"\n---\nBody"
        try:
            after = rewrite(data, "paths", some_patterns(rng), SHARED).data
        except SaveError as error:
            assert "(line " in str(error)
        else:
            assert after.startswith(b"---\nd: 1\n") and after.endswith(b"---\nBody")


@pytest.mark.parametrize("space", [b"\n", b" \r\n\t\r\n", b"  ", codecs.BOM_UTF8 + b"\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [("globs: x", "globs: a/**"), ("# why\ndescription: d", "# why\ndescription: d\nglobs: a/**")],
)
def test_space_above_the_front_matter_stays_for_an_agent_that_skips_it(space, before, after):
    assert rewrite(space + rule(before), "globs", ("a/**",), CURSOR) == (space + rule(after), {})


def test_space_above_the_front_matter_is_a_warning_for_another_reader():
    readers = CURSOR | reading(".cursor/rules/a.mdc", "praisonai")
    assert list(rewrite(b"\n" + rule("globs: x"), "globs", ("a/**",), readers).warnings) == ["praisonai"]
