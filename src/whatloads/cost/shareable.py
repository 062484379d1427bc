"""Removes from a breakdown the text that may not be shared. Paths and token counts stay."""

from dataclasses import replace

from whatloads.analysis.sharing import Sharing
from whatloads.cost.result import Breakdown, FileCost, Suggestion
from whatloads.wording import capitalised


def shareable_breakdown(breakdown: Breakdown, sharing: Sharing) -> Breakdown:
    return replace(
        breakdown,
        files=tuple(_file(file, sharing) for file in breakdown.files),
        suggestions=tuple(_suggestion(suggestion, sharing) for suggestion in breakdown.suggestions),
        basis=replace(breakdown.basis, remark=sharing.share(breakdown.basis.remark, is_message=True)),
        notices=tuple(dict.fromkeys(map(sharing.notice, breakdown.notices))),
    )


def _file(file: FileCost, sharing: Sharing) -> FileCost:
    if not file.sections or not file.path or sharing.privacy_of(file.path):
        return replace(file, sections=())
    sections = (
        replace(section, heading=section.heading and sharing.share(section.heading, file.path))
        for section in file.sections
    )
    return replace(file, sections=tuple(sections))


def _suggestion(suggestion: Suggestion, sharing: Sharing) -> Suggestion:
    return replace(suggestion, message=capitalised(sharing.share(suggestion.message, suggestion.path, is_message=True)))
