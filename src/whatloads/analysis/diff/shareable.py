"""Removes from a diff the text that may not be shared."""

from collections.abc import Iterable
from dataclasses import replace

from whatloads.analysis.diff.differ import AgentDiff, Comparison
from whatloads.analysis.diff.rules import PatternChange, RuleChange
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.text import TextChange
from whatloads.analysis.sharing import Sharing
from whatloads.disk.checkout import Checkout


class SharedDiffs:
    """Removes private text. Create it after all agents have been compared, while the sides are still open."""

    def __init__(self, before: Side, after: Side, checkout: Checkout | None) -> None:
        self.before, self.after = (
            Sharing(side.project, with_home=side.scenario.home, git=_GitFactsOfSide(side, checkout))
            for side in (before, after)
        )

    def agent(self, diff: AgentDiff) -> AgentDiff:
        return replace(
            diff,
            here=self._comparison(diff.here),
            elsewhere=tuple(map(self._comparison, diff.elsewhere)),
            notices=tuple(dict.fromkeys(map(self.after.notice, diff.notices))),
            caveats=tuple(map(self.message, diff.caveats)),
        )

    def message(self, text: str, path: str | None = None) -> str:
        return self.after.share(self.before.share(text, is_message=True), path, is_message=True)

    def _comparison(self, comparison: Comparison) -> Comparison:
        return replace(
            comparison,
            files=tuple(file._replace(reason=self.message(file.reason, file.path)) for file in comparison.files),
            rules=tuple(map(self._rule, comparison.rules)),
            texts=tuple(map(self._text, comparison.texts)),
        )

    def _rule(self, rule: RuleChange) -> RuleChange:
        if not rule.scopes:
            return rule
        old, new = (
            tuple(dict.fromkeys(sharing.share(pattern, rule.path).strip() for pattern in patterns))
            for sharing, patterns in zip((self.before, self.after), rule.scopes, strict=True)
        )
        return rule._replace(scopes=PatternChange(old, new))

    def _text(self, change: TextChange) -> TextChange:
        for sharing in (self.after, self.before):
            if sharing.privacy_of(change.path):
                return change._replace(lines=(" " + sharing.share("".join(change.lines), change.path).strip(),))
        return change._replace(lines=tuple(map(self._line, change.lines)))

    def _line(self, line: str) -> str:
        sign, text = line[0], line[1:]
        if sign != "+":
            text = self.before.share(text)
        if sign != "-":
            text = self.after.share(text)
        return sign + text


class _GitFactsOfSide:
    """A side holds its files as git stores them, so it has no private edits."""

    def __init__(self, side: Side, checkout: Checkout | None) -> None:
        self._side = side
        self._checkout = checkout

    def is_tracked(self, path: str) -> bool:
        return self._side.commit is not None or (self._checkout is not None and self._checkout.is_tracked(path))

    def is_private_edit(self, path: str, data: bytes) -> bool:
        return False

    def with_filter(self, files: Iterable[str]) -> set[str]:
        return self._side.store.snapshot.filtered.intersection(files)
