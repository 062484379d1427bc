"""The footer shows the keys that apply now. If they do not all fit, it keeps those to attach, get help and quit."""

from textual.content import Content
from textual.widget import Widget

_ALWAYS_SHOWN = ("focus_attached", "help", "app.quit")
_DROPPED_FIRST = ("toggle_fold", "copy(False)")


class Footer(Widget):
    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        hints: dict[str, Content] = {}
        space_first = sorted(self.screen.active_bindings.values(), key=lambda active: active.binding.key != "space")
        for active in space_first:
            binding = active.binding
            if binding.show and active.enabled and binding.action not in hints:
                key = (self.app.get_key_display(binding), "bold $text-primary")
                hints[binding.action] = Content.assemble(" ", key, f" {binding.description} ")
        if self.screen.has_class("-attaching"):
            hints.pop("focus_attached", None)
        droppable = [action for action in hints if action not in _ALWAYS_SHOWN]
        droppable.sort(key=lambda action: action in _DROPPED_FIRST)
        while droppable and sum(hint.cell_length + 1 for hint in hints.values()) > self.size.width + 1:
            del hints[droppable.pop()]
        return Content(" ").join(hints.values())
