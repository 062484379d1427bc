"""The keys that work in every pane, and the user's replacements for them."""

from collections.abc import Collection, Mapping

from textual.binding import Binding, BindingsMap

from whatloads.tui.tabs import Tab

Keymap = Mapping[str, str]
"""A keymap maps a binding's id to the comma-separated keys that the user has chosen for it."""

SCREEN_BINDINGS: list[Binding] = [
    Binding("a", "pick_agent", "switch the agent, or set its options", show=False, id="agent"),
    Binding("I", "pick_application", "apps", id="applications", tooltip="choose an Intent application"),
    Binding("B", "both_contexts", "compare Intent's two contexts", show=False, id="both-contexts"),
    Binding("D", "pick_chat", "show a subagent's chat, or the main chat", show=False, id="subagent"),
    Binding("K", "toggle_compacted", "show the chat after a compaction, or before it", show=False, id="compacted"),
    Binding("x", "hide", "hide", id="hide", tooltip="see the prompt without this file, or with it again"),
    Binding("right_square_bracket", "switch_tab(1)", "next tab", show=False, id="next-tab"),
    Binding("left_square_bracket", "switch_tab(-1)", "previous tab", show=False, id="previous-tab"),
    *(Binding(tab.key, tab.action, f"open the {tab.title} tab", show=False, id=tab.binding_id) for tab in Tab),
    Binding("X", "reset", "end every what-if", show=False, id="reset"),
    Binding("v", "verify", "check the prediction against the installed agent", show=False, id="verify"),
    Binding("e", "edit", "edit", id="edit", tooltip="open the file in $VISUAL or $EDITOR, at the line"),
    Binding("y", "copy(False)", "copy", id="copy", tooltip="copy the selected part"),
    Binding("Y", "copy(True)", "copy the whole prompt", show=False, id="copy-all"),
    Binding("p", "copy_path", "copy the selected file's path", show=False, id="copy-path"),
    Binding("w", "save(False)", "save the selected part to a file", show=False, id="save"),
    Binding("W", "save(True)", "save the whole prompt to a file", show=False, id="save-all"),
    Binding("o", "only", "preview the whole prompt, or only the selection", show=False, id="only"),
    Binding("exclamation_mark", "notices", "go to the notices", show=False, id="notices"),
    # With priority a pane has the focus before the next key, however fast that follows.
    Binding("1", "focus_files", "go to Files", show=False, id="pane-1", priority=True),
    Binding("2", "focus_attached", "attach a file", id="pane-2", priority=True, tooltip="go to Attached"),
    Binding("3", "focus_tab", "go to the open tab", show=False, id="pane-3", priority=True),
    Binding("4", "focus_preview", "go to the preview", show=False, id="pane-4", priority=True),
    Binding("tab", "cycle(1)", "next pane", show=False, id="next-pane"),
    Binding("shift+tab", "cycle(-1)", "previous pane", show=False, id="previous-pane"),
    Binding("z", "zoom", "zoom the pane", show=False, id="zoom"),
    Binding("r", "reread", "read everything again", show=False, id="reread"),
    Binding("t", "app.toggle_dark", "dark or light", show=False, id="theme"),
    Binding("escape", "back", "back out one step, or clear the marks of a change", show=False),
    Binding("question_mark,f1", "help", "help", id="help", tooltip="show the keys and the signs"),
    Binding("q", "app.quit", "quit", id="quit"),
]


def parse_keymap(setting: str) -> Keymap:
    """Parse the value of WHATLOADS_KEYS, such as "agent=A help=h,f1"."""
    keymap = {}
    for word in setting.split():
        binding_id, _, keys = word.partition("=")
        if keys:
            keymap[binding_id] = keys
    return keymap


def actions_by_key(binding_ids: Collection[str], keymap: Keymap) -> dict[str, str]:
    """Map each key of these screen bindings to its action, with the user's keymap applied."""
    bindings = BindingsMap(SCREEN_BINDINGS)
    bindings.apply_keymap({binding_id: _key_names(keys) for binding_id, keys in keymap.items()})
    return {key: binding.action for key, binding in bindings if binding.id in binding_ids}


def binding_with_id(binding_id: str, keymap: Keymap) -> Binding:
    """Return one of the screen's bindings, with the first key that the user has chosen for it, if any."""
    binding = next(binding for binding in SCREEN_BINDINGS if binding.id == binding_id)
    chosen_key = _key_names(keymap.get(binding_id, "")).partition(",")[0]
    return binding.with_key(chosen_key) if chosen_key else binding


def _key_names(keys: str) -> str:
    """Replace each character by the name that key events give it, such as "question_mark" for "?"."""
    bindings = Binding.make_bindings(Binding(key, "") for key in keys.split(",") if key)
    return ",".join(binding.key for binding in bindings)
