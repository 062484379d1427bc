"""Reads and writes conformance cases, whose format tests/conformance/README.md describes.

A case's files contain marks such as `MARK_a`, and the case lists the marks that it expects in the prompt.
"""

import re
from typing import Any

import yaml

from whatloads import paths
from whatloads.verify.launch_setup import DEFAULT_MESSAGE, FileEntry, LaunchSetup, Symlink, empty_git_folder

Case = dict[str, Any]
"""One case, exactly as it stands in YAML."""
ROOT_PLACEHOLDER = "{root}"
_MARK_PREFIXES = {"instructions": "MARK", "listed": "DESC", "activated": "BODY"}


def read(text: str) -> list[Case]:
    cases: list[Case] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return cases


def write(cases: list[Case]) -> str:
    return yaml.dump(cases, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


def setup_of(case: Case, root: str) -> LaunchSetup:
    """Returns the files and the scenario that a case describes, with every path below `root`."""
    files: dict[str, FileEntry] = {}
    for repository in case.get("git", ["repo"]):
        files |= empty_git_folder(paths.join(root, f"{repository}/.git"))
    for name, content in case["files"].items():
        files[paths.join(root, name)] = _file_entry(content, root)
    variables = _as_strings(case.get("env", {}), root)
    home = variables.pop("HOME", f"{root}/home")
    return LaunchSetup(
        agent=case["agent"],
        root=root,
        working_dir=paths.join(root, case.get("cwd", "repo")),
        home=home,
        files=files,
        variables=variables,
        options=_as_strings(case.get("set", {}), root),
        attachments=tuple(paths.join(root, name) for name in case.get("attach", [])),
        skills=tuple(case.get("use_skills", [])),
        message=case.get("message", DEFAULT_MESSAGE),
        subagent=case.get("subagent"),
        compacted=case.get("compacted", False),
    )


def find_marks(prompt: str, *, ordered: bool = True) -> dict[str, list[str]]:
    """Returns the marks in a prompt, repeats included, in the form of a case's `expect` table.

    The marks of instructions keep their order if `ordered` is true. All other marks are sorted.
    """
    marks = {}
    for key, prefix in _MARK_PREFIXES.items():
        marks[key] = re.findall(rf"{prefix}_[a-z0-9]+", prompt)
        if key != "instructions" or not ordered:
            marks[key].sort()
    return marks


def differing_marks(case: Case, prompt: str) -> dict[str, list[str]]:
    """Returns the prompt's marks for each key of the case's `expect` table that the prompt does not match."""
    ordered = case.get("ordered", True)
    actual = find_marks(prompt, ordered=ordered)
    expected = find_marks(" ".join(mark for marks in case["expect"].values() for mark in marks), ordered=ordered)
    return {key: actual[key] for key in case["expect"] if actual[key] != expected[key]}


def _as_strings(table: dict[str, object], root: str) -> dict[str, str]:
    strings = {}
    for key, value in table.items():
        if isinstance(value, bool):
            strings[key] = str(value).lower()
        else:
            strings[key] = str(value).replace(ROOT_PLACEHOLDER, root)
    return strings


def _file_entry(content: str | dict[str, Any] | None, root: str) -> FileEntry:
    spec: dict[str, Any] = content if isinstance(content, dict) else {"parts": [content or ""]}
    if "symlink" in spec:
        return Symlink(spec["symlink"].replace(ROOT_PLACEHOLDER, root))
    if spec.get("folder"):
        return None
    text = "".join(part if isinstance(part, str) else part["repeat"] * part["times"] for part in spec["parts"])
    return text.replace(ROOT_PLACEHOLDER, root).encode(spec.get("encoding", "utf-8"))


class _Dumper(yaml.SafeDumper):
    """Writes YAML that is easy to read: no aliases, multi-line strings as blocks, and simple lists on one line."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_string(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


def _represent_list(dumper: yaml.SafeDumper, items: list[Any]) -> yaml.Node:
    is_flat = all(isinstance(item, str) and "\n" not in item for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_flat)


_Dumper.add_representer(str, _represent_string)
_Dumper.add_representer(list, _represent_list)
