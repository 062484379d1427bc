"""Each dialect's `fits` for all files at once, from the globs into which its own module rewrites a pattern."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable

from whatloads import paths
from whatloads.formats.globs import claude, copilot_cli, cursor, dialects, gitignore, vscode
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import check_length, clues, expand_braces
from whatloads.globs.search import praisonai
from whatloads.globs.search.view import View, segments, union

_MOST_OPEN_ENDS = 6
"""With more wildcards that backtrack, a dialect's own matcher may explode, which only running it can tell."""


def search(dialect: Dialect, patterns: Patterns, view: View) -> int | None:
    """None where the plain matcher has to decide."""
    wildcard = r"\*+" if dialect is dialects.INTENT else r"\*\*+"
    if dialect not in _SEARCHES or any(_may_explode(pattern, wildcard) for pattern in patterns):
        return None
    return _SEARCHES[dialect](patterns, view)


def candidates(dialect: Dialect, patterns: Patterns, view: View) -> int:
    """All files that fit, and maybe more."""
    whole = _from_the_top(view, view.tree.everything)
    has_syntax = dialect is not dialects.INTENT and any(re.search(r"[^\w*/.-]", pattern) for pattern in patterns)
    if has_syntax or dialect not in _SEARCHES:
        return whole.files
    words = [re.findall(r"\w+", pattern, re.ASCII) for pattern in patterns]
    return union(whole.holding(pieces, whole.files) for pieces in words)


def _may_explode(pattern: str, wildcard: str) -> bool:
    # Of the choices in braces, one counts at a time.
    longest = re.sub(r"\{([^{}]*)\}", lambda m: max(m[1].split(","), key=lambda choice: choice.count("*")), pattern)
    return len(re.findall(wildcard, longest)) > _MOST_OPEN_ENDS


def _from_the_top(view: View, files: int) -> View:
    return View(view.tree, view.pace, view.root, files, [name for name in view.root.split("/") if name])


def _claude(patterns: Patterns, view: View) -> int:
    if not (lines := tuple(claude.scope(list(patterns)))):
        return view.files if patterns else 0
    found = 0
    decided: dict[int, int] = defaultdict(int)  # at each depth, the last line that fits decides
    for line in gitignore.claude_lines(lines):
        if not (steps := segments(line.glob if line.anchored else f"**/{line.glob}")):
            continue
        levels = view.reach(steps[:-1], ignore_case=True)
        hits = view.in_folder(steps[-1], levels, ignore_case=True)
        if not line.folders_only and (named := view.named(steps[-1], levels, ignore_case=True)):
            for depth, files in enumerate(view.tree.at_depth):
                hits[depth] = hits.get(depth, 0) | files & named
        allowed = view.screened(union(hits.values()), [line.glob], [line.clues])
        for depth, files in hits.items():
            if not line.negated:
                found |= files & allowed & ~decided[depth]
            else:
                decided[depth] |= files & allowed
    return found


def _vscode(pattern: str, view: View) -> int:
    view = _from_the_top(view, view.tree.everything)
    if pattern in vscode.EVERYTHING:
        return view.files
    globs, pieces = vscode.rewritten(vscode.from_top(pattern))
    return view.screened(view.matching(globs, ignore_case=True), globs, pieces)


def _copilot_cli(pattern: str, view: View) -> int:
    plain, negated = copilot_cli.negation(pattern)
    if not (rewritten := copilot_cli.rewritten(plain)):
        return 0
    globs, pieces = rewritten
    by_path = view.screened(view.matching(globs, ignore_case=False), globs, pieces)
    bare = [f"**/{steps[-1]}" for steps in map(segments, globs) if steps and set(steps[:-1]) <= {"**"}]
    by_name = view.screened(view.matching(bare, ignore_case=False), globs, pieces, in_name=True)
    return view.files & ~(by_path & by_name) if negated else by_path | by_name


def _cursor(pattern: str, view: View) -> int:
    check_length(pattern)
    if pattern.startswith(("/", "./")):
        return 0
    glob = cursor.as_glob(pattern)
    if "{" in pattern:
        return view.matching(set(expand_braces(glob)), ignore_case=False)
    return view.screened(view.matching([glob], ignore_case=False), [glob], [clues(pattern.replace("\\", "?"))])


def _intent(pattern: str, view: View) -> int:
    check_length(pattern)
    # `**` is any characters: they lie in one name, or run from one name over any folders into another.
    texts = [re.sub(r"([\[\]\\])", r"\\\1", text) for text in re.split(r"\*\*+", pattern)]
    globs = [
        "".join(itertools.chain(*zip(texts, (*joints, ""), strict=True)))
        for joints in itertools.product(("*", "*/**/*"), repeat=len(texts) - 1)
    ]
    found = view.matching((glob for glob in globs if "//" not in glob), ignore_case=True)
    if outside := view.tree.everything & ~view.files:
        # These are held by their absolute path, whose first name may be empty. No real name is a NUL.
        names = [name or "\0" for name in paths.child(view.root, "").split("/")[:-1]]
        absolute = View(view.tree, view.pace, view.root, outside, names)
        if names[0] == "\0":
            globs = [_from_empty_name(glob) for glob in globs]
        found |= absolute.matching((glob for glob in globs if "//" not in glob), ignore_case=True)
    return found


def _from_empty_name(glob: str) -> str:
    first, slash, rest = glob.partition("/")
    return f"*/{rest}" if slash and first in ("", "*") else ""


def _any(one: Callable[[str, View], int]) -> Callable[[Patterns, View], int]:
    return lambda patterns, view: union(one(pattern, view) for pattern in patterns)


_SEARCHES: dict[Dialect, Callable[[Patterns, View], int]] = {
    dialects.CLAUDE: _claude,
    dialects.VSCODE: _any(_vscode),
    dialects.COPILOT_CLI: _any(_copilot_cli),
    dialects.CURSOR: _any(_cursor),
    dialects.INTENT: _any(_intent),
    dialects.PRAISONAI: praisonai.search,
}
