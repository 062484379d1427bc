"""Summing up a set of files by the shape of their names and by folder."""

import random

import pytest

from whatloads.globs.file_groups import FileGrouper
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex


def groups_of(files):
    index = FileIndex("/repo", files)
    return FileGrouper(index).group(index.everything)


def counts(groups):
    return {group.label: group.file_count for group in groups}


@pytest.mark.parametrize(
    ("template", "shape"),
    [
        ("{}Tests.cs", "*Tests.cs"),
        ("{}.test.ts", "*.test.ts"),
        ("{}_test.go", "*_test.go"),
        ("test_{}.py", "test_*.py"),
        ("use{}.ts", "use*.ts"),
        ("{}/index.ts", "index.ts"),
        ("{}/Makefile", "Makefile"),
        ("{}.rs", "*.rs"),
    ],
)
def test_names_of_one_shape_are_one_group(template, shape):
    files = [template.format(word) for word in ("Order", "User", "Cart")]
    assert counts(groups_of([*files, "notes.txt"]).by_name) == {shape: 3, "*.txt": 1}


def test_what_is_left_of_a_file_type_is_marked_as_a_remainder():
    by_name = groups_of(["ATests.cs", "BTests.cs", "Base.cs", "a.md"]).by_name
    assert {group.label: group.is_remainder for group in by_name} == {"*Tests.cs": False, "*.cs": True, "*.md": False}


def test_folders_are_named_as_deeply_as_a_few_rows_allow():
    files = [f"app/{service}/src/Tests/{n}/x.cs" for service in ("a", "b") for n in range(20)]
    assert counts(groups_of([*files, "app/x.cs"]).by_folder) == {
        "app/a/src/Tests/": 20,
        "app/b/src/Tests/": 20,
        "app/": 1,
    }


def test_no_files_make_no_groups():
    assert FileGrouper(FileIndex("/repo", ["a"])).group(FileSet()) == ((), ())


@pytest.mark.parametrize("seed", range(30))
def test_each_file_is_in_exactly_one_of_a_few_groups(seed):
    rng = random.Random(seed)
    folders = "abcdefghij"[: rng.randint(1, 10)]
    names = [
        f"{start}{end}" for start in ("a", "use", "test_") for end in ("X.ts", "Y.ts", "b.py", ".d.ts", "Z.cs", "")
    ]
    files = {
        "/".join([*(f"{name}-dir" for name in rng.choices(folders, k=rng.randint(0, 3))), rng.choice(names)])
        for _ in range(rng.randint(1, 300))
    }
    for groups in groups_of(sorted(files)):
        assert len(groups) <= 7
        assert sorted(path for group in groups for path in group.first_paths) == sorted(files)
        assert all(group.file_count == len(group.first_paths) > 0 for group in groups)
