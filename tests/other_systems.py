"""Lets the tests whose expectations were recorded on Linux run on macOS and Windows."""

import os
import re
from contextlib import suppress
from pathlib import Path

import pytest

from whatloads import paths
from whatloads.disk.store import RealStore
from whatloads.tui import editor

_NO_NAME_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]')


def take_linux_rules(monkeypatch):
    """Behave as on Linux: letter case counts, prompts write paths with `/`, and the editor is found in the same way."""
    real_node = RealStore.node

    def case_sensitive_node(store, path):
        node = real_node(store, path)
        is_spelt_differently = node and node.name
        return None if is_spelt_differently else node

    monkeypatch.setattr(RealStore, "node", case_sensitive_node)
    monkeypatch.setattr(paths, "native", lambda path: path)
    monkeypatch.setattr(editor, "_WINDOWS", False)


def skip_what_cannot_be_made(monkeypatch):
    for name in ("mkdir", "write_bytes", "write_text"):
        monkeypatch.setattr(Path, name, _if_the_name_fits(getattr(Path, name)))
    if os.name == "nt":
        monkeypatch.setattr(os, "symlink", _if_links_are_on(os.symlink))
        monkeypatch.setattr(os, "mkfifo", lambda *_: pytest.skip("Windows has no pipes among its files"), raising=False)


def _if_the_name_fits(make):
    def guarded(path, *arguments, **named):
        if os.name == "nt" and _NO_NAME_ON_WINDOWS.search(str(path).removeprefix(path.drive)):
            pytest.skip("Windows takes no such name")
        if path.name not in ("", "..") and path.exists() and path.name not in os.listdir(path.parent):
            pytest.skip("this disk takes two of the names for one")
        return make(path, *arguments, **named)

    return guarded


def _if_links_are_on(symlink):
    def guarded(target, link, *more):
        with suppress(OSError):
            symlink(target, link, *more)
        if not os.path.islink(link):
            pytest.skip("Windows makes links only in Developer Mode")

    return guarded
