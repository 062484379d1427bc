"""Conformance cases, in the form that tests/conformance/README.md describes."""

import re
from typing import Any

import yaml

from whatloads import paths
from whatloads.verify.launch_setup import DEFAULT_MESSAGE, Entry, Link, Scene, git_folder

Case = dict[str, Any]
ROOT = "{root}"
_KINDS = {"instructions": "MARK", "listed": "DESC", "activated": "BODY"}


def read(text: str) -> list[Case]:
    cases: list[Case] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return cases


def write(cases: list[Case]) -> str:
    return yaml.dump(cases, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


def scene_of(case: Case, root: str) -> Scene:
    def filled(table: str) -> dict[str, str]:
        written = case.get(table, {}).items()
        return {key: str(v).lower() if isinstance(v, bool) else str(v).replace(ROOT, root) for key, v in written}

    files: dict[str, Entry] = {}
    for folder in case.get("git", ["repo"]):
        files |= git_folder(paths.join(root, f"{folder}/.git"))
    files |= {paths.join(root, name): _entry(content, root) for name, content in case["files"].items()}
    variables = filled("env")
    return Scene(
        agent=case["agent"],
        root=root,
        start=paths.join(root, case.get("cwd", "repo")),
        home=variables.pop("HOME", f"{root}/home"),
        files=files,
        variables=variables,
        options=filled("set"),
        attachments=tuple(paths.join(root, name) for name in case.get("attach", [])),
        skills=tuple(case.get("use_skills", [])),
        message=case.get("message", DEFAULT_MESSAGE),
    )


def marks(prompt: str, *, ordered: bool = True) -> dict[str, list[str]]:
    """What a case expects: the marks of instructions in order and with repeats, and the others sorted."""
    found = {key: re.findall(rf"{kind}_[a-z0-9]+", prompt) for key, kind in _KINDS.items()}
    return {key: each if key == "instructions" and ordered else sorted(each) for key, each in found.items()}


def moved(case: Case, prompt: str) -> dict[str, list[str]]:
    """The prompt's marks, for each key on which it departs from what the case expects."""
    ordered = case.get("ordered", True)
    found = marks(prompt, ordered=ordered)
    wanted = marks(" ".join(mark for each in case["expect"].values() for mark in each), ordered=ordered)
    return {key: found[key] for key in case["expect"] if found[key] != wanted[key]}


def _entry(content: str | dict[str, Any] | None, root: str) -> Entry:
    spec: dict[str, Any] = content if isinstance(content, dict) else {"parts": [content or ""]}
    if "symlink" in spec:
        return Link(spec["symlink"].replace(ROOT, root))
    if spec.get("folder"):
        return None
    text = "".join(part if isinstance(part, str) else part["repeat"] * part["times"] for part in spec["parts"])
    return text.replace(ROOT, root).encode(spec.get("encoding", "utf-8"))


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


def _list(dumper: yaml.SafeDumper, items: list[Any]) -> yaml.Node:
    is_flat = all(isinstance(item, str) and "\n" not in item for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_flat)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)
