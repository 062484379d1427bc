"""The help page lists the keys and the signs. It reads the bindings themselves, so it cannot go stale."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual.binding import Binding, BindingType
from textual.content import Content

from whatloads.checks.finding import Severity
from whatloads.presentation.signs import GLYPHS, MEANINGS, SEVERITY_GLYPHS
from whatloads.tui.keys import SCREEN_BINDINGS, Keymap
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.pane import ListPane, Pane
from whatloads.tui.panes.pattern_editor import PatternEditor
from whatloads.tui.panes.preview import Preview
from whatloads.tui.screens.dialogs import Page
from whatloads.tui.tabs import Tab
from whatloads.tui.theme import SEVERITY_TONES, colour_of
from whatloads.tui.widgets.lines import Lines
from whatloads.tui.widgets.outline import Outline


@dataclass(frozen=True)
class _Section:
    title: str
    introduction: str
    bindings: Sequence[BindingType]


_KEY_COLUMN = 16
_SEVERITIES = {
    Severity.ERROR: "a finding that fails whatloads check",
    Severity.WARNING: "the model does not get what the author meant",
    Severity.HINT: "a finding that is minor, or rests on an assumption",
}
_WORDS = {
    "≈ tokens": "tokens are counted with o200k; a model's own count can differ",
    "≈1,200+": "the total leaves out unknown text, such as that of MCP servers and hooks",
    "your files": "their text, and the tags that the agent puts around it",
    "worst case": "the most expensive chat with one file attached, from any working directory",
    "recorded": "the rule was seen in what the real agent sent",
    "from source": "the rule was read in the agent's code",
    "documented": "the agent's documentation gives the rule",
    "assumed": "no evidence settles it, so whatloads shows the likeliest behaviour",
}


class Help(Page):
    def __init__(self, active_pane: Pane, keymap: Keymap) -> None:
        super().__init__("Help")
        self._sections = _sections(active_pane)
        self._keymap = keymap

    @property
    def _width(self) -> int:
        return min(self.app.size.width - 9, 82)

    def lines(self) -> Iterator[Content]:
        first, *others = self._sections
        yield from self._section_lines(first)
        yield from _signs(self._width)
        for section in others:
            yield from self._section_lines(section)

    def _section_lines(self, section: _Section) -> Iterator[Content]:
        yield Content.styled(section.title, "bold")
        if section.introduction:
            yield Content.styled(section.introduction, "$text-muted")
        for binding in section.bindings:
            if isinstance(binding, Binding) and not binding.system:
                keys = self._keymap.get(binding.id or "", binding.key).split(",")[:2]
                shown = " ".join(self.app.get_key_display(Binding(key, "")) for key in keys)
                yield _line(shown, "bold $text-primary", binding.tooltip or binding.description, self._width)
        yield Content()


def _sections(active_pane: Pane) -> list[_Section]:
    """Return the sections about keys, with those of the active pane first."""
    sections = [_pane_section(type(active_pane))]
    if active_pane.id == Tab.GLOBS.pane_id:
        introduction = "Enter saves, or acts on the row chosen with the arrows."
        sections.append(_Section("Editing a pattern", introduction, PatternEditor.BINDINGS))
    sections.append(_Section("Everywhere", "Ctrl+P opens the command palette.", SCREEN_BINDINGS))
    sections.append(_Section("Lists", "", [*Lines.BINDINGS, *Outline.BINDINGS, *ListPane.BINDINGS]))
    pane_classes: list[type[Pane]] = [Files, Attached, *(tab.pane_class() for tab in Tab), Preview]
    sections += [_pane_section(pane_class) for pane_class in pane_classes if pane_class is not type(active_pane)]
    return sections


def _pane_section(pane_class: type[Pane]) -> _Section:
    return _Section(pane_class.TITLE, pane_class.HELP, pane_class.BINDINGS)


def _signs(width: int) -> Iterator[Content]:
    yield Content.styled("Signs and words", "bold")
    for status, meaning in MEANINGS.items():
        yield _line(f"{GLYPHS[status]} {status}", colour_of(status), meaning, width)
    yield _line("+ attached", "$text-accent", "the file is in the simulated chat", width)
    for severity, meaning in _SEVERITIES.items():
        yield _line(f"{SEVERITY_GLYPHS[severity]} {severity}", colour_of(SEVERITY_TONES[severity]), meaning, width)
    yield from (_line(word, "italic", meaning, width) for word, meaning in _WORDS.items())
    yield Content()


def _line(left: str, style: str, right: str, width: int) -> Content:
    lines = textwrap.wrap(right, max(width - _KEY_COLUMN, 20))
    return Content.assemble((f"  {left}".ljust(_KEY_COLUMN), style), f"\n{' ' * _KEY_COLUMN}".join(lines))
