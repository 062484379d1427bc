"""Names the settings that change what Codex loads, and that whatloads does not model."""

import re

from whatloads import paths
from whatloads.agents.codex import schema
from whatloads.agents.codex.config import Config
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import name_unmodelled, note_unmodelled
from whatloads.formats.settings import Settings

_EFFECTS = {
    "apps": "add tools and their instructions",
    "model_catalog_json": "replace the base prompt, and change the skill index's budget",
}
_FEATURE_THAT_LOADS = re.compile("skill|agents_md|project_doc|instruction|memor")


def name_settings(recorder: Recorder, config: Config) -> None:
    for layer in config.layers:
        effects = {key: effect for key, effect in _EFFECTS.items() if layer.values.get(key)}
        name_unmodelled(recorder, layer.path, layer.values, effects | _unknown_switches(layer.values))
    if config.get("personality") == "pragmatic" and (winner := config.layer_with("personality")):
        name_unmodelled(recorder, winner.path, winner.values, {"personality": "change the size of the base prompt"})
    requirements = paths.child(config.system_folder, "requirements.toml")
    if recorder.disk.is_file(requirements):
        note_unmodelled(recorder, paths.name(requirements), "override any other setting", requirements)


def _unknown_switches(values: Settings) -> dict[str, str]:
    """Codex gains switches with each release, so those that bear on loading are recognised by their names."""
    keys = [f"skills.{name}" for name in values.get("skills", {})]
    keys += [f"features.{name}" for name in values.get("features", {}) if _FEATURE_THAT_LOADS.search(name)]
    return {key: "change which instructions or skills load" for key in keys if key not in schema.SETTINGS}
