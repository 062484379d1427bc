"""Records each plugin with its files, and explains those of them that are never sent."""

from whatloads import paths
from whatloads.agents.copilot_cli import plugin_manifest, skill_files
from whatloads.agents.copilot_cli.plugin_manifest import Plugin
from whatloads.agents.copilot_cli.plugin_store import FoundPlugin
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.plugins import NO_INSTRUCTION_FILES, report_instruction_file
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import exclude_all
from whatloads.model import Status

_INSTRUCTION_LOCATIONS = ("AGENTS.md", "CLAUDE.md", "rules", "instructions")


def record(builder: ContextBuilder, plugins: list[FoundPlugin]) -> None:
    for plugin, is_on, why, _ in plugins:
        own_files = builder.shared(files, plugin)
        status = Status.LOADED if is_on else Status.EXCLUDED
        builder.record_plugin(plugin.id, status, f"{why}.", plugin.folder, own_files)
        if is_on:
            _explain_instructions(builder, plugin)
        else:
            unread = [path for path in own_files if not reaches_the_model(builder, path)]
            exclude_all(builder, unread, f"the plugin {plugin.id} is off: {why}")


def files(recorder: Recorder, plugin: Plugin) -> list[str]:
    """Return the files of a plugin that can add text."""
    skills = [path for folder in plugin.skill_folders for path in skill_files.find_skill_files(recorder, folder)]
    return [*skills, *plugin.command_files, *plugin.agent_files]


def _explain_instructions(builder: ContextBuilder, plugin: Plugin) -> None:
    """One hint stands for all of them. In a plugin that lies in the repository, some may load as the project's."""
    locations = [paths.child(plugin.folder, name) for name in _INSTRUCTION_LOCATIONS]
    if plugin.manifest:
        rules = plugin.values.get("rules")
        locations += plugin_manifest.named_paths(builder, plugin.folder, plugin.manifest, "rules", rules)
    instruction_files = plugin_manifest.markdown_files(builder, locations, "**/*.md")
    unsent = [path for path in instruction_files if not reaches_the_model(builder, path)]
    for path in unsent:
        builder.set_status(path, Status.IGNORED, f"{NO_INSTRUCTION_FILES}.")
    if unsent:
        report_instruction_file(builder, plugin.id, unsent[0])


def reaches_the_model(builder: ContextBuilder, path: str) -> bool:
    file_status = builder.status_of(path)
    return file_status is not None and file_status.status.reaches_the_model
