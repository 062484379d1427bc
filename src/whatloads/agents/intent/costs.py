"""Tells the budget's search which attachments count, and which of them lead to another root."""

from dataclasses import replace

from whatloads import paths
from whatloads.agents.intent import instructions
from whatloads.agents.intent.contexts import IntentContext
from whatloads.agents.intent.roots import Roots
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import CostProbe, ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs import dialects
from whatloads.formats.globs import intent as dialect
from whatloads.formats.globs.query import AnyOf

_INSIDE_BASE = replace(
    dialects.INTENT,
    id="intent-inside-base",
    matches=lambda patterns, base, path: paths.is_within(path, base) and dialect.rule_matches(patterns, base, path),
    query=lambda patterns: AnyOf([dialect.query_inside_base(pattern) for pattern in patterns]),
)


def record(builder: ContextBuilder, probe: CostProbe, context: IntentContext, roots: Roots) -> None:
    """Only the files under a root count.

    An attachment under another root replaces the whole prompt. So that root and its rules are recorded without a
    text, which makes the search build one prompt for each set of rules there.
    """
    prefix = paths.child(builder.working_dir, "")
    other_roots = [root for root in roots.rivals if root.startswith(prefix) and root != builder.working_dir]
    probe.reach = tuple(paths.child(root, "") for root in dict.fromkeys((roots.root, *other_roots)))
    for root in other_roots:
        probe.scoped_files.append(ScopedFile(root, _INSIDE_BASE, ("**",), root, text=None))
        # The files of another root must get no status in this prompt.
        unrecorded = Recorder(builder.surroundings, audit=False)
        for path, patterns in instructions.patterns_by_file(unrecorded, context, root).items():
            probe.scoped_files.append(ScopedFile(path, _INSIDE_BASE, patterns, root, text=None))
