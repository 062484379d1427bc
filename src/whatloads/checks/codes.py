"""Describes each finding code, and says which codes are errors."""

from collections.abc import Mapping

from whatloads.model import Code

ABOUT: Mapping[Code, str] = {
    Code.NEVER_LOADS: "A file or a plugin never reaches the model, for example because of its name or a key.",
    Code.UNSCOPED_RULE: "A rule that was meant for some files is sent on every turn.",
    Code.DEAD_GLOB: "A pattern matches no file.",
    Code.BROKEN_IMPORT: "An import loads nothing.",
    Code.SHADOWED: "Another file takes precedence, so this one is not sent.",
    Code.TRUNCATED: "Part of a file is cut off before it reaches the model.",
    Code.DUPLICATE_TEXT: "The same text is sent twice in one prompt.",
    Code.SKILL_DROPPED: "A skill is invalid, or is pushed out of the index.",
    Code.SKILL_FORMAT: "A skill breaks the Agent Skills format, so some agents may reject it.",
    Code.HIDDEN_TEXT: "The model gets text that a reviewer does not see.",
    Code.OUTSIDE_IMPORT: "An import points outside the repository, or to a file that looks like a secret.",
    Code.AGENT_REFUSES: "The agent would refuse to start.",
    Code.OVER_BUDGET: "In the worst case the text from your files exceeds the token budget.",
    Code.EXPECTATION: "An [[expect]] test in .whatloads.toml fails.",
    Code.WIDE_GLOB: "A pattern matches more than it seems to.",
    Code.NARROW_GLOB: "A pattern misses most of the files that its rule seems to be about.",
    Code.GARBLED_TEXT: "A file is sent, but not as it was written.",
    Code.IGNORED_SETTING: "A setting that should affect what loads has no effect.",
    Code.NO_INSTRUCTIONS: "A subagent or mode gets none of the instruction files.",
    Code.LIMIT_REACHED: "whatloads reached one of its own limits, so the result for a file or folder is unknown.",
    Code.CREDENTIAL: "A file that is sent to the model contains a credential.",
}

ERRORS = frozenset((Code.AGENT_REFUSES, Code.OVER_BUDGET, Code.EXPECTATION))
"""Findings with any other code are warnings. Any finding is a hint if it is minor or rests on an assumption."""
