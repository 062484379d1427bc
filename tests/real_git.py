"""A real git repository in the sandbox, and the command line run inside it."""

import json
import os
import subprocess
from typing import NamedTuple

from whatloads.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Clone:
    def __init__(self, box, capsys):
        self.box = box
        self.write = box.write
        self._capsys = capsys
        self.git("init", "-b", "main")

    def git(self, *words):
        return os.fsdecode(subprocess.run(["git", *map(str, words)], check=True, capture_output=True).stdout)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "change")

    def add_submodule(self, folder, files):
        origin = self.box.root / f"origin-{folder.replace('/', '-')}"
        self.write({f"../{origin.name}/{name}": text for name, text in files.items()})
        for words in (["init"], ["add", "-A"], ["commit", "-m", "first"]):
            self.git("-C", origin, *words)
        self.git("-c", "protocol.file.allow=always", "submodule", "add", origin, folder)

    def run(self, *words):
        return Result(main(list(map(str, words))), *self._capsys.readouterr())

    def json(self, *words):
        return json.loads(self.run(*words, "--format", "json").out)
