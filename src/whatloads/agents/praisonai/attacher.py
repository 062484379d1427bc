"""What the agent attaches to a read: the context files from the git root down to the folder of the file."""

from collections.abc import Hashable

from whatloads import paths
from whatloads.agents.praisonai import CONTEXT_FILES, context_files, lookup_groups
from whatloads.agents.praisonai.files import NotUtf8Error, read_context_file
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Origin, Piece, SizeLimit, join_files, text_of, truncate
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_empty, mark_same_text
from whatloads.model import Status

_TRUNCATION_MARKER = "\n... [subtree context truncated]"
_BUDGET_NAMES = {"session": "context_token_budget", "library": "max_chars", "run-json": "PRAISON_CONTEXT_BUDGET"}


class Attacher:
    """Answers the reads of one session. It skips files and texts that it has sent, and all reads share one budget."""

    def __init__(self, builder: ContextBuilder, launch: Launch, loaded_at_start: list[Piece]) -> None:
        self._builder = builder
        self._room = launch.budget if launch.budget else None
        budget_name = _BUDGET_NAMES[launch.surface]
        self._limit = SizeLimit(
            f"the files that reads attach are cut at {launch.budget:,} characters in total ({budget_name})"
        )
        self._answers_by_folder: dict[str, list[Piece]] = {}
        self._paths_by_identity: dict[Hashable, str] = {}
        self._paths_by_text: dict[str, str | None] = {}
        # The agent does not remember which files loaded at the start, only their joined text and its paragraphs.
        # Most of them are therefore attached again.
        if text := text_of(loaded_at_start):
            self._paths_by_text = dict.fromkeys([text, *filter(None, text.split("\n\n"))])
        self._paths_at_start = {piece.origin.path for piece in loaded_at_start if piece.origin and piece.text}
        if probe := builder.probe:
            probe.nested_names = (*CONTEXT_FILES, ".git")
            probe.rereads_parent_folders = True
            probe.follows_links = True
            if not builder.disk.git_root(builder.working_dir):
                probe.nested_names += (".",)  # The walk up has a fixed length, so each folder may differ.

    def files_for(self, attachment: str) -> list[Piece] | None:
        """Return what is attached to the read of a file, or None if the agent raises an error."""
        builder = self._builder
        folder = builder.disk.real(attachment if builder.disk.is_folder(attachment) else paths.parent(attachment))
        if folder in self._answers_by_folder:
            answer = self._answers_by_folder[folder]
            if text_of(answer):
                builder.notice(
                    "Its folder was read before, so that answer is sent again, outside the budget.", attachment
                )
            builder.explain_no_effect(attachment, "its folder was read before, and loaded nothing then")
            return answer

        wanted = context_files.files_in(context_files.folders_down_to(builder, folder))
        present = [path for path in wanted if builder.record_lookup(lookup_groups.ON_ATTACHMENT.title, path)]
        try:
            new_files = self._read_new(present, attachment)
        except NotUtf8Error as error:
            context_files.mark_lost(builder, present, error, f"the answer to a read of {builder.show(attachment)}")
            builder.explain_no_effect(
                attachment, f"{builder.show(error.path)} is not UTF-8, which makes the attacher fail"
            )
            builder.notice(
                "Reading it gives an error in place of its contents, because the attacher fails.", attachment
            )
            return None
        answer = self._answers_by_folder[folder] = self._within_budget(join_files(new_files))
        if text_of(answer):
            self._paths_by_identity |= {builder.disk.identity(file.path): file.path for file in new_files}
            self._paths_by_text |= {file.text: file.path for file in new_files}

        if any(piece.cut_by for piece in answer):
            builder.explain_no_effect(attachment, self._limit.description)
        elif present:
            builder.explain_no_effect(attachment, "the context files above it have nothing new")
        else:
            builder.explain_no_effect(attachment, "there is no AGENTS.md or CLAUDE.md in its folder or above")
        return answer

    def _read_new(self, files: list[str], attachment: str) -> list[Origin]:
        builder = self._builder
        new_by_text: dict[str, Origin] = {}
        for path in files:
            if (text := read_context_file(builder, path)) is None:
                continue
            if not text.strip():
                mark_empty(builder, path)
            if same_file := self._paths_by_identity.get(builder.disk.identity(path)):
                self._mark_duplicate(path, text, same_file)
            elif text in new_by_text:
                self._mark_duplicate(path, text, new_by_text[text].path)
            elif text in self._paths_by_text:
                self._mark_duplicate(path, text, self._paths_by_text[text])
            else:
                why_loaded = f"the read of {builder.show(attachment)} attaches it"
                note = "again" if path in self._paths_at_start else ""
                new_by_text[text] = Origin(path, text, why_loaded, note=note, cause=attachment)
        return list(new_by_text.values())

    def _mark_duplicate(self, path: str, text: str, winner: str | None) -> None:
        """`winner` is None if the text loaded at the start."""
        if not text.strip():
            return
        if winner:
            mark_same_text(self._builder, path, winner)
        else:
            self._builder.set_status(path, Status.SHADOWED, "a file that loaded at startup has the same text.")

    def _within_budget(self, pieces: list[Piece]) -> list[Piece]:
        if self._room is None:
            return pieces
        room = max(self._room, 0)
        if len(text_of(pieces)) > room:
            marker = _TRUNCATION_MARKER if room > len(_TRUNCATION_MARKER) else ""
            pieces = [*truncate(pieces, room - len(marker), self._limit), Piece(marker)]
        self._room -= len(text_of(pieces))
        return pieces
