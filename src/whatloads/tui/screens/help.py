"""The keys and the signs. The keys come from the bindings themselves, so the page cannot go stale."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from whatloads.presentation import GLYPHS, MEANINGS
from whatloads.tui.theme import colour_of

Section = tuple[str, str, Sequence[BindingType]]
"""A title, a sentence, and bindings."""

_KEY_COLUMN = 16
_WORDS = {
    "≈ tokens": "o200k tokens, which stand in for each vendor's own count",
    "yours": "your files, with the frames that the agent puts around them",
    "recorded": "the rule was seen in what the real agent sent",
    "from source": "the rule was read in the agent's code",
    "documented": "the vendor's documents give the rule",
    "a guess": "nothing settles it; this is the likeliest reading",
}


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,question_mark,f1", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(self, sections: Sequence[Section], keymap: dict[str, str]) -> None:
        super().__init__()
        self._sections = sections
        self._remapped = keymap

    @property
    def _width(self) -> int:
        return min(self.app.size.width - 9, 82)

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Help"
            dialog.border_subtitle = "↓ for more, esc closes"
            first, *others = self._sections
            yield Static(
                Content("\n").join(
                    [*self._keys(first), *_signs(self._width), *(line for s in others for line in self._keys(s))]
                )
            )

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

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


def _signs(width: int) -> Iterator[Content]:
    yield Content.styled("Signs and words", "bold")
    for status, meaning in MEANINGS.items():
        yield _line(f"{GLYPHS[status]} {status}", colour_of(status), meaning, width)
    yield _line("+ attached", "$text-accent", "the file is in the simulated chat", width)
    yield from (_line(word, "italic", meaning, width) for word, meaning in _WORDS.items())
    yield Content()


def _line(left: str, style: str, right: str, width: int) -> Content:
    lines = textwrap.wrap(right, max(width - _KEY_COLUMN, 20))
    return Content.assemble((f"  {left}".ljust(_KEY_COLUMN), style), f"\n{' ' * _KEY_COLUMN}".join(lines))
