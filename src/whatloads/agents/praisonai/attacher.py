"""What a read brings: the context files from the git root down to the folder of the file."""

from collections.abc import Hashable

from whatloads import paths
from whatloads.agents.praisonai import context_files, ladder
from whatloads.agents.praisonai.files import NotUtf8Error, context_text
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Origin, Piece, head, joined, text_of
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Status

_MARKER = "\n... [subtree context truncated]"
_BUDGET_NAMES = {"session": "context_token_budget", "library": "max_chars", "run-json": "PRAISON_CONTEXT_BUDGET"}


class Attacher:
    def __init__(self, builder: ContextBuilder, launch: Launch, seed: list[Piece]) -> None:
        self._builder = builder
        self._launch = launch
        self._left = launch.budget
        self._limit = f"what reads attach ends at {launch.budget:,} characters in all ({_BUDGET_NAMES[launch.id]})"
        self._answers: dict[str, list[Piece]] = {}
        # Each file and each text that it knows, with the file that brought it. Of the start it knows no file, only
        # the whole text and its paragraphs, so most files loaded then come again.
        self._files: dict[Hashable, str] = {}
        self._texts: dict[str, str | None] = {}
        if whole := text_of(seed):
            self._texts = dict.fromkeys([whole, *filter(None, whole.split("\n\n"))])
        self._seeded = {piece.origin.path for piece in seed if piece.origin and piece.text}
        if builder.probe:
            builder.probe.nested_names = (*context_files.NAMES, ".git")
            builder.probe.rereads_parent_folders = True
            builder.probe.follows_links = True
            if not builder.disk.git_root(builder.working_dir):
                builder.probe.nested_names += (".",)  # The walk up has a fixed length, so each folder may differ.

    def touch(self, attachment: str) -> list[Piece] | None:
        """None where it raises an error."""
        builder = self._builder
        folder = builder.disk.real(attachment if builder.disk.is_folder(attachment) else paths.parent(attachment))
        if folder in self._answers:
            if text_of(self._answers[folder]):
                builder.notice(
                    "Its folder was touched before, so that answer is sent again, outside the budget.", attachment
                )
            builder.explain_no_effect(attachment, "its folder was touched before, and brought nothing then")
            return self._answers[folder]
        wanted = context_files.files_in(context_files.walk(builder, folder))
        present = [path for path in wanted if builder.record_lookup(ladder.ON_ATTACHMENT.title, path)]
        try:
            new = self._new_among(present, attachment)
        except NotUtf8Error as error:
            context_files.lose_all(builder, present, error, f"the answer to a read of {builder.show(attachment)}")
            builder.explain_no_effect(
                attachment, f"{builder.show(error.path)} is not UTF-8, which makes the attacher fail"
            )
            builder.notice("Reading it gives an error in place of its contents, as the attacher fails.", attachment)
            return None
        answer = self._answers[folder] = self._within_budget(joined(new))
        if text_of(answer):
            self._files |= {builder.disk.identity(origin.path): origin.path for origin in new}
            self._texts |= {origin.text: origin.path for origin in new}
        if any(piece.lost_to for piece in answer):
            builder.explain_no_effect(attachment, self._limit)
        elif present:
            builder.explain_no_effect(attachment, "the context files above it have nothing new")
        builder.explain_no_effect(attachment, "there is no AGENTS.md or CLAUDE.md in its folder or above")
        return answer

    def _new_among(self, present: list[str], attachment: str) -> list[Origin]:
        builder = self._builder
        new: dict[str, Origin] = {}
        for path in present:
            if (text := context_text(builder, path)) is None:
                continue
            known = self._files.get(builder.disk.identity(path))
            if not text.strip():
                builder.set_status(path, Status.EXCLUDED, "it is empty.")
            if known or text in self._texts or text in new:
                winner = known or (new[text].path if text in new else self._texts[text])
                if winner != path and text.strip():
                    source = f"{builder.show(winner)} already brought" if winner else "what loaded at the start holds"
                    builder.set_status(path, Status.SHADOWED, f"{source} the same text.", cause=winner)
                continue
            why = f"the read of {builder.show(attachment)} attaches it"
            new[text] = Origin(path, text, why, note="again" * (path in self._seeded), cause=attachment)
        return list(new.values())

    def _within_budget(self, pieces: list[Piece]) -> list[Piece]:
        if not self._launch.budget:
            return pieces
        left = max(self._left, 0)
        if len(text_of(pieces)) > left:
            marker = _MARKER if left > len(_MARKER) else ""
            pieces = [*head(pieces, left - len(marker), self._limit), Piece(marker)]
        self._left -= len(text_of(pieces))
        return pieces
