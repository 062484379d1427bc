"""`opencode run`, with a provider of its own."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.settings import json_with_comments, merged
from whatloads.formats.text import as_utf8
from whatloads.model import Context, Part
from whatloads.situation import Machine
from whatloads.verify import disarm
from whatloads.verify.drivers.api import Call, ChatCompletions
from whatloads.verify.drivers.driver import DUMMY_KEY, Driver, Launch, Step, at_home, located
from whatloads.verify.filters import DROP, PATH, PLAIN, Reduction, Rule, each, plain, settings, table
from whatloads.verify.launch_setup import Scene

_INLINE = "OPENCODE_CONFIG_CONTENT"
_OFF = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
_SWITCHES = ("CLAUDE_CODE", "CLAUDE_CODE_PROMPT", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS", "PROJECT_CONFIG")
_VARIABLE = re.compile(r"\{env:([^}]*)\}")
_FILE = re.compile(r"(?<=\{file:)[^}]+(?=\})")


def _local(text: str, reduction: Reduction) -> Any:
    """A `{file:}` could stand for a URL too."""
    return DROP if "://" in text or "{file:" in text else reduction.mirror.written(text)


def _template(text: str, reduction: Reduction) -> str:
    if "{file:" in text:
        reduction.remark("a command's {file:} is not filled in, as it could bring an inline command")
    return disarm.inline_commands(text.replace("{file:", "(file:"), reduction)


def _either(of_a_table: Rule, otherwise: Rule) -> Rule:
    return lambda value, reduction: (of_a_table if isinstance(value, dict) else otherwise)(value, reduction)


_LOCAL = each(_local)
_PERMISSION = table({}, table({}, PLAIN))
_OF_BOTH = {"permission": _PERMISSION, "tools": table({}, PLAIN)}
_AGENTS = table({}, table({**plain("description prompt system mode hidden disable disabled"), **_OF_BOTH}))
_COMMANDS = table({}, table({**plain("description agent subtask"), "template": each(_template)}))
_KEYS = {
    **_OF_BOTH,
    **dict.fromkeys(("agent", "agents", "mode"), _AGENTS),
    **dict.fromkeys(("command", "commands"), _COMMANDS),
    **plain("default_agent model"),
    "instructions": _LOCAL,
    "skills": _either(table({"paths": _LOCAL}), _LOCAL),
    "tool_output": table(plain("max_lines max_bytes")),
    "references": table(
        {},
        lambda value, reduction: (
            table({"description": PLAIN, "path": PATH})(value, reduction)
            if isinstance(value, dict) and "path" in value
            else DROP
        ),
    ),
}


def _settings(data: bytes, reduction: Reduction) -> bytes:
    """OpenCode fills in variables and files before it parses, so none may be left that we have not seen."""
    mirror, folder = reduction.mirror, paths.parent(reduction.path)
    text = _VARIABLE.sub(lambda match: mirror.variable(match[1]), as_utf8(data))
    kept = settings(json_with_comments, table(_KEYS))(text.encode(), reduction).decode().replace("{env:", "(env:")
    unused = set(_FILE.findall(text)) - set(_FILE.findall(kept))
    reduction.withheld.update(filter(None, (located(mirror.machine, folder, path) for path in unused)))
    return _FILE.sub(lambda match: mirror.written(match[0], folder), kept).encode()


def _of_text(treat: Callable[[bytes, Reduction], bytes]) -> Rule:
    return lambda text, reduction: treat(text.encode(errors="replace"), reduction).decode()


class OpenCode(Driver):
    agent = "opencode"
    program = "opencode"
    api = ChatCompletions()
    settings = {r"opencode\.jsonc?|\.opencode/config\.json": _settings}
    variables = {
        **{f"OPENCODE_DISABLE_{name}": PLAIN for name in _SWITCHES},
        **dict.fromkeys(("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME"), PATH),
        "OPENCODE_PERMISSION": PLAIN,
        _INLINE: _of_text(_settings),
    }
    system_folders = ("etc/opencode", "Library/Application Support/opencode", "ProgramData/opencode")
    found_above = (".opencode", "opencode.json", "opencode.jsonc")
    entries = (r"<location>(.+)</location>", r"^- (\S+): ")

    def launch(self, scene: Scene, disk: Disk, url: str) -> Launch:
        model = scene.options.get("model") or "model"
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": DUMMY_KEY}}
        ours = {"provider": {"rig": {**provider, "models": {model: {}}}}, "enabled_providers": ["rig"]}
        theirs = json_with_comments(scene.variables.get(_INLINE, "").encode())
        config = merged(theirs if isinstance(theirs, dict) else {}, {**ours, "share": "disabled", "snapshot": False})
        variables = {f"OPENCODE_DISABLE_{name}": "true" for name in _OFF}
        variables |= {_INLINE: json.dumps(config), "npm_config_offline": "true", "npm_config_registry": url}
        variables["STAND_IN_URL"] = url  # for a conformance case that needs an address where nothing is found

        arguments = ["run", f"--model=rig/{model}", "--title=verify"]
        arguments += [f"--agent={scene.options['agent']}"] if "agent" in scene.options else []
        arguments += [f"--file={path}" for path in scene.attachments if _user_attaches(scene)]
        words = scene.message.split()
        if words and words[0].startswith("/"):  # as the terminal UI takes a typed command
            arguments.append(f"--command={words.pop(0)[1:]}")
        return Launch([*arguments, "--", *words], variables)

    def helpers(self, scene: Scene) -> list[str]:
        return ["rg"] * bool(scene.skills)

    def steps(self, scene: Scene) -> list[Step]:
        return [step for step in super().steps(scene) if step.is_skill or not _user_attaches(scene)]

    def call(self, step: Step, prompt: str) -> Call:
        return Call("skill", {"name": step.subject}) if step.is_skill else Call("read", {"filePath": step.subject})

    def own_places(self, machine: Machine, start: str, options: Mapping[str, str]) -> Iterator[tuple[str | None, str]]:
        base = located(machine, start, machine.variables.get("XDG_CONFIG_HOME")) or at_home(machine, ".config")
        yield base and paths.child(base, "opencode"), ".opencode"
        yield located(machine, start, machine.variables.get("OPENCODE_CONFIG_DIR")), ".opencode"
        yield located(machine, start, machine.variables.get("OPENCODE_CONFIG")), "opencode.json"
        yield paths.child(machine.system_root, self.system_folders[0]), ".opencode"

    def shuffle(self, context: Context, part: Part) -> str | None:
        """The files that one pattern of the settings matches have that file as their cause, and one reason."""
        verdict = context.verdicts.get(part.path or "")
        return verdict.reason if verdict and verdict.cause and not part.is_entry else None

    def lost_races(self, context: Context, disk: Disk, prompt: str) -> Iterator[str]:
        """Of several skills of one name, the last to be read wins."""
        places = [(skill.name, context.naming.locate(skill.path)) for skill in context.skills]
        winners = {name: disk.real(path) for name, path in places if f"<location>{path}</location>" in prompt}
        yield from (path for name, path in places if name in winners and disk.real(path) != winners[name])


def _user_attaches(scene: Scene) -> bool:
    return scene.options.get("attach") == "file"


DRIVER = OpenCode()
