"""The keys and the signs. The keys come from the bindings themselves, so the page cannot go stale."""

import textwrap
from collections.abc import Iterator, Sequence

from textual.binding import Binding, BindingType
from textual.content import Content

from whatloads.findings.finding import Severity
from whatloads.presentation.signs import GLYPHS, MEANINGS, SEVERITY_GLYPHS
from whatloads.tui.arrangement import TABS, Arrangement, tab_class
from whatloads.tui.keys import EVERYWHERE
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.pane import ListPane, Pane
from whatloads.tui.panes.pattern_editor import PatternEditor
from whatloads.tui.panes.preview import Preview
from whatloads.tui.screens.dialogs import Page
from whatloads.tui.theme import SEVERITY_TONES, colour_of
from whatloads.tui.widgets.lines import Lines
from whatloads.tui.widgets.outline import Outline

Section = tuple[str, str, Sequence[BindingType]]
"""A title, a sentence, and bindings."""

_KEY_COLUMN = 16
_SEVERITIES = {
    Severity.ERROR: "a finding that fails whatloads check",
    Severity.WARNING: "the model does not get what the author meant",
    Severity.HINT: "a finding that is minor, or rests on a guess",
}
_WORDS = {
    "≈ tokens": "o200k tokens, which stand in for each vendor's own count",
    "yours": "your files, with the frames that the agent puts around them",
    "recorded": "the rule was seen in what the real agent sent",
    "from source": "the rule was read in the agent's code",
    "documented": "the vendor's documents give the rule",
    "a guess": "nothing settles it; this is the likeliest reading",
}


class Help(Page):
    def __init__(self, panes: Arrangement, keymap: dict[str, str]) -> None:
        super().__init__("Help")
        self._sections = _sections(panes)
        self._remapped = keymap

    @property
    def _width(self) -> int:
        return min(self.app.size.width - 9, 82)

    def lines(self) -> Iterator[Content]:
        first, *others = self._sections
        yield from (*self._keys(first), *_signs(self._width))
        yield from (line for section in others for line in self._keys(section))

    def _keys(self, section: Section) -> Iterator[Content]:
        title, sentence, bindings = section
        yield Content.styled(title, "bold")
        if sentence:
            yield Content.styled(sentence, "$text-muted")
        for binding in bindings:
            if isinstance(binding, Binding) and not binding.system:
                keys = self._remapped.get(binding.id or "", binding.key).split(",")[:2]
                shown = " ".join(self.app.get_key_display(Binding(key, "")) for key in keys)
                yield _line(shown, "bold $text-primary", binding.tooltip or binding.description, self._width)
        yield Content()


def _sections(panes: Arrangement) -> list[Section]:
    """Those of the pane in use come first."""
    kinds: list[type[Pane]] = [type(panes.active), Files, Attached, *map(tab_class, TABS), Preview]
    first, *others = ((pane.TITLE, pane.HELP, pane.BINDINGS) for pane in dict.fromkeys(kinds))
    editing = ("Editing a pattern", "Enter saves, or acts on the row chosen with the arrows.", PatternEditor.BINDINGS)
    everywhere = ("Everywhere", "Ctrl+P opens the command palette.", EVERYWHERE)
    moving = ("Lists", "", [*Lines.BINDINGS, *Outline.BINDINGS, *ListPane.BINDINGS])
    return [first, *[editing] * (panes.active.id == "globs"), everywhere, moving, *others]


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
