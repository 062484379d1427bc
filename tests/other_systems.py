"""Running on macOS or Windows the tests whose expectations were recorded on Linux."""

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
    """Letter case counts, frames have `/`, and an editor is found as there."""
    node = RealStore.node
    monkeypatch.setattr(RealStore, "node", lambda *asked: None if (found := node(*asked)) and found.name else found)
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
