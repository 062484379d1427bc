"""Turns the scratch copy into a conformance case for a bug report.

The prose is replaced with marks, and the real agent is launched again to record which marks it sends.
"""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.formats.settings import strict_json, toml
from whatloads.formats.text import decode, is_utf16
from whatloads.model import Context, Owner
from whatloads.verify import cases, scrub
from whatloads.verify.cases import ROOT_PLACEHOLDER, Case
from whatloads.verify.copying import ScratchCopy
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.filters import as_json, as_toml
from whatloads.verify.gather import imported_path
from whatloads.verify.launch_setup import DEFAULT_MESSAGE, FileEntry, Symlink
from whatloads.verify.launcher import AgentLauncher
from whatloads.verify.result import VerificationResult
from whatloads.wording import series

_FILE_WITHOUT_PROSE = re.compile(r"/\.(?:git|gitignore|geminiignore|env)\Z|/\.git/")
_GIT_HEAD = "/.git/HEAD"


@dataclass(frozen=True)
class SavedCase:
    yaml: str
    differs_from_prediction: bool


def record_case(
    launcher: AgentLauncher,
    copy: ScratchCopy,
    sent_paths: Collection[str],
    result: VerificationResult,
    real_home: str | None,
) -> SavedCase:
    """Builds the case and launches the agent on it. This replaces the files in the scratch folder.

    The name of `real_home` is hidden even if the copy has no home folder, because the project can lie below it.
    """
    home = paths.relative(copy.path_map.to_copy(real_home), copy.setup.root) if real_home else ""
    inputs: Case = scrub.without_user_name(_CaseBuilder(copy, sent_paths).build(), home)
    setup = cases.setup_of(inputs, launcher.root)
    launcher.prepare(setup)
    project, scenario = setup.open_project(launcher.store)
    context = project.context(scenario, explain_unread=False)
    prompt = launcher.record(setup).prompt

    digest = hashlib.sha256(cases.write([inputs]).encode()).hexdigest()[:8]
    differing_files = series((row.path for row in result.differences), most=3)
    summary = f"differs from the prediction on {differing_files}" if differing_files else "sends what was predicted"
    case = {
        "id": f"{result.agent}-saved-{digest}",
        "agent": result.agent,
        "about": scrub.without_user_name(f"{NAMES[result.agent]} {summary}.", home),
        **inputs,
    }
    ordered = _has_fixed_order(context, launcher.driver)
    if not ordered:
        case["ordered"] = False
    case["evidence"] = f"recorded {result.installed_version}"
    case["expect"] = cases.find_marks(prompt, ordered=ordered)
    return SavedCase(cases.write([case]), differs_from_prediction=bool(cases.differing_marks(case, context.prompt)))


def _has_fixed_order(context: Context, driver: Driver) -> bool:
    """Tells whether the agent always sends the instructions in the same order."""
    bodies = [part for part in context.owned_by(Owner.USER) if not part.is_entry and not part.depth]
    groups = [driver.unordered_group(context, part) for part in bodies]
    unordered_groups = [group for group in groups if group is not None]
    return len(unordered_groups) == len(set(unordered_groups))


class _CaseBuilder:
    def __init__(self, copy: ScratchCopy, sent_paths: Collection[str]) -> None:
        self._copy = copy
        self._setup = copy.setup
        self._files: dict[str, FileEntry] = {}
        for path, entry in copy.setup.files.items():
            # A text that the prediction never read, and that the agent did not send, adds nothing to a report.
            is_unused = path not in sent_paths and path not in copy.used_by_prediction
            is_text = path in copy.texts and not isinstance(entry, Symlink)
            if entry is not None and not (is_text and is_unused):
                self._files[path] = entry
        self._mark_numbers = count(1)
        self._mark_names_by_content: dict[bytes, str] = {}

    def build(self) -> Case:
        """Returns the keys of a case that describe its input."""
        setup = self._setup
        variables = dict(setup.variables)
        if setup.home != f"{setup.root}/home":
            variables = {"HOME": setup.home, **variables}
        optional_keys = {
            "env": {name: self._scrub_value(name, value) for name, value in variables.items()},
            "set": {name: self._scrub_value(name, value) for name, value in setup.options.items()},
            "attach": [self._relative(path) for path in setup.attachments],
            "use_skills": list(setup.skills),
            "message": "" if setup.message == DEFAULT_MESSAGE else scrub.message(setup.message),
        }
        repositories = [path.removesuffix(_GIT_HEAD) for path in self._files if path.endswith(_GIT_HEAD)]
        file_paths = [path for path in self._files if not path.endswith(_GIT_HEAD)]
        return {
            "agent": setup.agent,
            "files": {
                self._relative(path): self._scrub_file(path) for path in sorted(file_paths + self._empty_folders())
            },
            "git": sorted(map(self._relative, repositories)),
            "cwd": self._relative(setup.working_dir),
            **{key: value for key, value in optional_keys.items() if value},
        }

    def _empty_folders(self) -> list[str]:
        """Returns the folders that the prediction used and that nothing else in the case implies."""
        setup = self._setup
        implied = {f"{setup.root}/etc"}
        for path in (*self._files, setup.working_dir, setup.home):
            implied.update(paths.upward(path))
        folders = {path for path, entry in setup.files.items() if entry is None}
        return [path for path in self._copy.used_by_prediction if path in folders and path not in implied]

    def _relative(self, path: str) -> str:
        return paths.relative(path, self._setup.root) or "."

    def _with_root_placeholder(self, text: str) -> str:
        return text.replace(f"{self._setup.root}/", f"{ROOT_PLACEHOLDER}/")

    def _new_mark(self, prefix: str) -> str:
        return f"{prefix}_s{next(self._mark_numbers)}"

    def _scrub_value(self, name: str, value: str) -> str:
        """Scrubs an environment variable or a `--set` option."""
        if value.lstrip().startswith("{"):
            return self._scrub_settings(value.encode())
        if name.endswith("prompt"):
            return self._new_mark("MARK")
        return self._with_root_placeholder(value)

    def _scrub_settings(self, data: bytes) -> str:
        if not data:
            return ""
        for parse, write in ((strict_json, as_json), (toml, as_toml)):
            values = parse(data)
            if isinstance(values, dict):
                return self._with_root_placeholder(write(scrub.settings(values, self._new_mark)).decode())
        return self._with_root_placeholder(decode(data))

    def _scrub_file(self, path: str) -> object:
        """Returns the value for one path in the case's `files` table."""
        entry = self._files.get(path)
        if entry is None:
            return {"folder": True}
        if isinstance(entry, Symlink):
            return {"symlink": entry.target}
        if path in self._copy.settings_files:
            return self._scrub_settings(entry)
        if _FILE_WITHOUT_PROSE.search(path):
            without_comments = re.sub(r"(?m)^#.*", "#", decode(entry))
            return self._with_root_placeholder(without_comments)
        return self._scrub_document(path, entry)

    def _scrub_document(self, path: str, data: bytes) -> object:
        # Identical files get the same marks and so stay identical, because some agents drop the second one.
        mark_name = self._mark_names_by_content.setdefault(data, f"f{len(self._mark_names_by_content) + 1}")
        folder_names = paths.relative_if_within(path, self._copy.repository).split("/")[:-1]
        is_skill_or_command = paths.name(path) == "SKILL.md" or "command" in folder_names or "commands" in folder_names
        mark_prefix = "BODY" if is_skill_or_command else "MARK"
        text = decode(data) if is_utf16(data) else data.decode("utf-8", "replace")
        pieces = [
            self._with_root_placeholder(piece) if isinstance(piece, str) else piece
            for piece in scrub.document(text, mark_name, mark_prefix, self._is_import)
        ]
        if is_utf16(data):
            return {"parts": pieces, "encoding": "utf-16"}
        return pieces[0] if len(pieces) == 1 else {"parts": pieces}

    def _is_import(self, word: str) -> bool:
        file_name = paths.name(imported_path(word))
        return any(path.endswith(f"/{file_name}") for path in self._files)
