import random

import pytest

from whatloads.engine.scoping import Reach, Scope
from whatloads.formats.globs import dialects
from whatloads.globs.coverage import CoverageFlag, cover
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule

FILES = ["README.md", "docs/a.md", "docs/deep/b.md", "src/a.ts", "src/a.test.ts", "src/img/logo.png", "tools/run"]
INDEX = FileIndex("/repo", FILES)


def rule(*patterns, tokens=10, reach=Reach.MATCHING, why="", **rest):
    return Rule(
        "r.md", "claude-code", dialects.CLAUDE, "/repo", Scope("paths", 2, patterns, reach, why), tokens, **rest
    )


@pytest.mark.parametrize(
    ("patterns", "counts", "flag", "note"),
    [
        (("*.ts", "docs/**"), (2, 2), None, ""),
        (("*.py",), (0,), CoverageFlag.DEAD, "It matches no file."),
        (("*",), (7,), CoverageFlag.EVERYTHING, "It matches every file."),
        (("*.ts", "src/**"), (2, 3), CoverageFlag.REDUNDANT, '"*.ts" adds nothing to the other patterns.'),
        (("*.ts", "src/*.ts"), (2, 2), CoverageFlag.REDUNDANT, '"src/*.ts" adds nothing to the other patterns.'),
        (("*.ts", "*.py"), (2, 0), CoverageFlag.REDUNDANT, '"*.py" matches no file.'),
        (("*.ts", "!*.test.ts"), (2, 0), None, ""),
        (("*.ts", "!*.md"), (2, 0), CoverageFlag.REDUNDANT, '"!*.md" adds nothing to the other patterns.'),
        (("*.ts", "!*.ts", "a.ts"), (2, 0, 1), CoverageFlag.REDUNDANT, None),
    ],
)
def test_flags(patterns, counts, flag, note):
    covered = cover(INDEX, [rule(*patterns)]).rules[0]
    assert (covered.counts, covered.flag) == (counts, flag)
    assert note in (None, covered.note)


def test_an_exploding_pattern_costs_only_its_own_rule():
    bad, good = cover(INDEX, [rule("*.md", "{a,b}" * 12), rule("*.ts")]).rules
    assert (bad.flag, bad.selected, bad.counts) == (CoverageFlag.GIVEN_UP, FileSet(), (3, 0))
    assert "braces expand" in bad.note
    assert INDEX.paths(good.selected) == ["src/a.test.ts", "src/a.ts"]


def test_a_rule_is_flagged_for_its_reach_only_if_it_was_meant_to_be_scoped():
    rules = [
        rule(reach=Reach.ALWAYS, why="it has no paths"),
        rule("*.ts", reach=Reach.ALWAYS, why="alwaysApply is true"),
        rule(reach=Reach.NEVER, why="applyTo is a list", is_misread=True),
    ]
    assert [(covered.flag, covered.note) for covered in cover(INDEX, rules).rules] == [
        (None, "Always on: it has no paths."),
        (CoverageFlag.EVERYTHING, "Always on: alwaysApply is true."),
        (CoverageFlag.DEAD, "Never applied: applyTo is a list."),
    ]


def test_a_rule_that_loads_anyway_costs_and_reaches_nothing():
    nested = rule(reach=Reach.ALWAYS, tokens=7, nested_in="/repo/docs/deep")
    coverage = cover(INDEX, [rule(reach=Reach.ALWAYS, tokens=500), rule("*.ts"), rule("*.test.ts", tokens=5), nested])
    assert [covered.rule.tokens for covered in coverage.rules_for("src/a.ts")] == [500, 10]
    assert coverage.costliest == [("src/a.test.ts", 15), ("src/a.ts", 10), ("docs/deep/b.md", 7)]
    assert (coverage.cost("README.md"), coverage.cost("absent.ts")) == (0, 0)
    assert coverage.unreached_folders == [("src/img", 1), ("tools", 1)]
    assert coverage.unreached_types == [("", 1), ("png", 1)]


def test_without_rules_the_top_folders_are_unreached():
    coverage = cover(INDEX, [])
    assert (coverage.unreached_folders, coverage.costliest) == ([("src", 3), ("docs", 2), ("tools", 1)], [])


def test_it_stops_at_any_point():
    assert cover(INDEX, [rule("*.ts"), rule("*.md")], lambda: False)
    for patience in range(3):
        answers = iter([False] * patience)
        assert cover(INDEX, [rule("*.ts"), rule("*.md")], lambda answers=answers: next(answers, True)) is None


@pytest.mark.parametrize("seed", range(8))
def test_costs_and_redundant_patterns_agree_with_a_plain_loop(seed):
    rng = random.Random(seed)
    files = {"/".join([*rng.choices("abc", k=rng.randint(0, 3)), f"f{n}.{rng.choice('xyz')}"]) for n in range(80)}
    index = FileIndex("/repo", sorted(files))
    pool = ["a/**", "b/c/**", "*.x", "*.y", "/f*", "c/*/*.z", "f1*", "!*.x", "!f2*", "none"]
    rules = [rule(*rng.choices(pool, k=rng.randint(1, 4)), tokens=rng.randrange(5000)) for _ in range(12)]
    coverage = cover(index, rules)
    costs = {
        path: sum(r.tokens for r in rules if r.dialect.matches(r.scope.patterns, "/repo", f"/repo/{path}"))
        for path in index.files
    }
    assert {path: coverage.cost(path) for path in files} == costs
    assert (
        coverage.costliest == sorted(((p, cost) for p, cost in costs.items() if cost), key=lambda pair: -pair[1])[:20]
    )
    for covered in coverage.rules:
        kept = tuple(pattern for at, pattern in enumerate(covered.rule.scope.patterns) if at not in covered.redundant)
        assert covered.rule.matching(index, kept) == covered.selected
