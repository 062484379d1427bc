"""Finds the commands in `.cursor/commands`, and sends each one that the message names with `/`."""

from collections.abc import Container

from whatloads import paths
from whatloads.agents.cursor import COMMANDS, lookup_groups
from whatloads.agents.cursor.locations import Location
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, ScannedFile, scan
from whatloads.engine.skill_steps import record_commands, send_skill
from whatloads.engine.sources import FileKind, Root
from whatloads.formats.text import decode
from whatloads.model import Evidence, Part, Status

_COMMAND_FILE = FileFormat(FileKind.COMMAND, decode, Decoding.ASSUMED)

_Scan = tuple[Root, tuple[ScannedFile[str], ...]]


def find(builder: ContextBuilder, locations: list[Location]) -> Catalog[None]:
    scans = []
    for location in locations:
        if location.root in COMMANDS.roots:
            files = scan(builder, lookup_groups.COMMANDS.title, COMMANDS, location.folder, _COMMAND_FILE)
            scans.append((location.root, files))
    return builder.shared(_catalog, tuple(scans))


def _catalog(recorder: Recorder, scans: tuple[_Scan, ...]) -> Catalog[None]:
    catalog = Catalog(_define(file, root) for root, files in scans for file in files)
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner, "probably wins", evidence=Evidence.ASSUMED)
    for command in catalog.winners:
        reason = f"it is never listed, and is sent only when the message contains /{command.name}."
        recorder.set_status(command.path, Status.WAITING, reason, evidence=command.evidence, text=command.body)
    return catalog


def _define(file: ScannedFile[str], root: Root) -> Definition[None]:
    name, body = paths.name(file.path).removesuffix(".md"), f"{file.value.strip()}\n"
    evidence = Evidence.ASSUMED if root is Root.HOME else None
    return Definition(name, file.path, file.folder, description="", details=None, body=body, evidence=evidence)


def send(builder: ContextBuilder, catalog: Catalog[None], typed_names: list[str]) -> list[Part]:
    """Return the text of each command that is typed, and add all commands to the context."""
    typed = [command for name in typed_names if (command := catalog.get(name))]
    builder.shared(_record_all, catalog, frozenset(typed))
    return [send_skill(builder, command, command.body, f"the message contains /{command.name}.") for command in typed]


def _record_all(recorder: Recorder, catalog: Catalog[None], active: Container[Definition[None]]) -> None:
    record_commands(recorder, catalog, lambda command: command.body, active)
