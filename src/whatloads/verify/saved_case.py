"""The copy as a conformance case without prose, recorded from the real agent, for a bug report."""

import hashlib
import re
from collections.abc import Collection
from itertools import count
from typing import Any

from whatloads import paths
from whatloads.agents.places import NAMES
from whatloads.formats.settings import strict_json, toml
from whatloads.formats.text import decode, is_utf16
from whatloads.model import Owner
from whatloads.verify import cases, scrub
from whatloads.verify.cases import ROOT, Case
from whatloads.verify.copying import Copy
from whatloads.verify.filters import as_json, as_toml
from whatloads.verify.gather import imported_path
from whatloads.verify.launch_setup import DEFAULT_MESSAGE, Entry, Link
from whatloads.verify.launcher import Stage
from whatloads.verify.result import Outcome
from whatloads.wording import series

_NO_PROSE = re.compile(r"/\.(?:git|gitignore|geminiignore|env)\Z|/\.git/")


def record(stage: Stage, copy: Copy, sent: Collection[str], outcome: Outcome) -> tuple[str, bool]:
    """The case in YAML, and whether the prediction fails on it."""
    home = paths.relative(copy.scene.home, copy.scene.root)
    case: Case = scrub.without_user_name(_Scrubber(copy, sent).case(), home)
    scene = cases.scene_of(case, stage.root)
    stage.set(scene)
    project, situation = scene.question(stage.store)
    context = project.context(situation, survey=False)
    prompt = stage.play(scene).prompt

    bodies = [part for part in context.owned_by(Owner.YOURS) if not part.is_entry and not part.depth]
    shuffled = [name for part in bodies if (name := stage.driver.shuffle(context, part)) is not None]
    ordered = len(shuffled) == len(set(shuffled))
    digest = hashlib.sha256(cases.write([case]).encode()).hexdigest()[:8]
    files = series((row.path for row in outcome.differences), most=3)
    about = f"differs from the prediction on {files}" if files else "sends what was predicted"
    case = {
        "id": f"{outcome.agent}-saved-{digest}",
        "agent": outcome.agent,
        "about": f"{NAMES[outcome.agent]} {about}.",
        **case,
        **({} if ordered else {"ordered": False}),
        "evidence": f"recorded {outcome.installed_version}",
        "expect": cases.marks(prompt, ordered=ordered),
    }
    return cases.write([case]), bool(cases.moved(case, context.prompt))


class _Scrubber:
    def __init__(self, copy: Copy, sent: Collection[str]) -> None:
        self._copy = copy
        self._scene = copy.scene
        # A file that the prediction never looked at, and that the agent did not send, adds nothing to a report.
        self._files = {
            path: entry
            for path, entry in copy.scene.files.items()
            if entry is not None
            and (path in sent or path in copy.decisive or isinstance(entry, Link) or path not in copy.texts)
        }
        self._numbers = count(1)
        self._names: dict[bytes, str] = {}

    def case(self) -> Case:
        scene = self._scene
        repositories = [path.removesuffix("/.git/HEAD") for path in self._files if path.endswith("/.git/HEAD")]
        files = {path: entry for path, entry in self._files.items() if not path.endswith("/.git/HEAD")}
        holders = {f"{scene.root}/etc"} | {
            folder for path in (*self._files, scene.start, scene.home) for folder in paths.upward(path)
        }
        empty = [path for path in self._copy.decisive if path not in holders and scene.files.get(path, b"") is None]
        home = {} if scene.home == f"{scene.root}/home" else {"HOME": scene.home}
        rest = {
            "env": {name: self._value(name, value) for name, value in {**home, **scene.variables}.items()},
            "set": {name: self._value(name, value) for name, value in scene.options.items()},
            "attach": list(map(self._name, scene.attachments)),
            "use_skills": list(scene.skills),
            "message": scrub.message(scene.message) * (scene.message != DEFAULT_MESSAGE),
        }
        return {
            "agent": scene.agent,
            "files": {self._name(path): self._entry(path, files.get(path)) for path in sorted([*files, *empty])},
            "git": sorted(map(self._name, repositories)),
            "cwd": self._name(scene.start),
            **{key: value for key, value in rest.items() if value},
        }

    def _name(self, path: str) -> str:
        return paths.relative(path, self._scene.root) or "."

    def _portable(self, text: str) -> str:
        return text.replace(f"{self._scene.root}/", f"{ROOT}/")

    def _mark(self, kind: str) -> str:
        return f"{kind}_s{next(self._numbers)}"

    def _value(self, name: str, value: str) -> str:
        if value.lstrip().startswith("{"):
            return self._settings(value.encode())
        return self._mark("MARK") if name.endswith("prompt") else self._portable(value)

    def _settings(self, data: bytes) -> str:
        for parse, write in ((strict_json, as_json), (toml, as_toml)):
            if data and isinstance(values := parse(data), dict):
                return self._portable(write(scrub.settings(values, self._mark)).decode())
        return self._portable(decode(data))

    def _entry(self, path: str, entry: Entry) -> Any:
        if entry is None:
            return {"folder": True}
        if isinstance(entry, Link):
            return {"symlink": entry.target}
        if path in self._copy.settings:
            return self._settings(entry)
        if _NO_PROSE.search(path):
            return self._portable(re.sub(r"(?m)^#.*", "#", decode(entry)))

        def is_import(word: str) -> bool:
            written = imported_path(word)
            return any(known.endswith("/" + paths.name(written)) for known in self._files)

        # Equal files stay equal, since some agents drop the second.
        name = self._names.setdefault(entry, f"f{len(self._names) + 1}")
        kind = "BODY" if paths.name(path) == "SKILL.md" or re.search(r"/commands?/", path) else "MARK"
        text = decode(entry) if is_utf16(entry) else entry.decode("utf-8", "replace")
        pieces = [self._portable(p) if isinstance(p, str) else p for p in scrub.document(text, name, kind, is_import)]
        if is_utf16(entry):
            return {"parts": pieces, "encoding": "utf-16"}
        return pieces[0] if len(pieces) == 1 else {"parts": pieces}
