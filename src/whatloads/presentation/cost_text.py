"""The sentences about costs that the command line, the report and the app share."""

from whatloads.cost.result import Basis, Breakdown, FileCost, Index, Section, Suggestion
from whatloads.presentation.signs import about
from whatloads.wording import capitalised, plural

NEW_CHAT = "In every chat"
RULES = "Scoped rules"
SUGGESTIONS = "Suggestions"
NO_SUGGESTIONS = "whatloads found no large savings."
ABOUT_SAVINGS = "Each saving is an estimate for an average chat. Savings in one file may overlap."
_FEW_COMMITS = 20


def summary(breakdown: Breakdown) -> list[str]:
    """Return the sentences that lead the answer."""
    start = f"Every chat starts with {about(breakdown.start_tokens)} tokens from your files"
    if breakdown.index_tokens:
        start += f", of which {breakdown.index_tokens:,} are indexes"
    sentences = [f"{start}."]
    if breakdown.rules:
        sentences.append(f"Scoped rules add {about(breakdown.expected_tokens)} to an average chat.")
    if breakdown.scenario_tokens is not None:
        sentences.append(f"With your attachments, skills and message, the chat has {about(breakdown.scenario_tokens)}.")
    return sentences


def about_shares(basis: Basis) -> str:
    """Say what a rule's share is a share of, and how far it can be trusted."""
    where = f" in {basis.folder}/" if basis.folder else ""
    if not basis.commits:
        files = plural(basis.file_count, "file")
        return (
            f"A rule's share is the percentage of the {files}{where} that it matches. "
            f"Commits are not used, because {basis.remark}."
        )
    commits = "the only commit" if basis.commits == 1 else f"the last {basis.commits:,} commits"
    sentences = [f"A rule's share is how often it would load in {commits}{where}, with one chat per commit."]
    if basis.commits < _FEW_COMMITS:
        sentences.append("With so few commits, this is only a rough estimate.")
    if basis.remark:
        sentences.append(f"{capitalised(basis.remark)}.")
    return " ".join(sentences)


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def saving(suggestion: Suggestion) -> str:
    return f"{'up to' if suggestion.is_upper_bound else 'about'} {suggestion.saves:,}"


def file_name(file: FileCost) -> str:
    return file.path or "(text from no single file)"


def section_name(section: Section) -> str:
    return "(above the first heading)" if section.heading is None else section.heading


def index_name(index: Index) -> str:
    return f"{index.title} ({len(index.entries):,})"


def largest_sections(file: FileCost) -> list[Section]:
    return sorted(file.sections, key=lambda section: -section.tokens)
