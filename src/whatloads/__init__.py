"""See what an AI coding agent is given, what it costs, and why each file is in or out.

The public API is `inspect`, `UsageError`, and the fields of the result that docs/reference/python.md lists.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from whatloads.errors import UsageError

if TYPE_CHECKING:
    from whatloads.model import Context

__all__ = ["UsageError", "__version__", "inspect"]
__version__ = "0.2.0"


def inspect(
    folder: str | os.PathLike[str] = ".",
    *,
    agent: str | None = None,
    attach: Iterable[str | os.PathLike[str]] = (),
    use_skills: Iterable[str] = (),
    message: str = "",
    persona: str | None = None,
    subagent: str | None = None,
    compacted: bool = False,
    options: Mapping[str, str | bool] | None = None,
    without: Iterable[str | os.PathLike[str]] = (),
    home: bool = True,
    env: Mapping[str, str] | None = None,
) -> "Context":
    """Return what `whatloads show` answers, for an agent that starts in `folder`.

    Relative paths count from the current folder. `env` replaces the process's environment, and with it
    the home folder. Raises `UsageError` where the command would exit with 2.
    """
    from whatloads.agents import registry
    from whatloads.question import ask, with_one_agent

    settings = [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in (options or {}).items()
    ]
    with registry.scope():
        project, scenario = ask(
            folder,
            agent=agent,
            attach=attach,
            use_skills=use_skills,
            message=message,
            persona=persona,
            subagent=subagent,
            compacted=compacted,
            settings=settings,
            without=without,
            home=home,
            env=env,
        )
        return project.context(with_one_agent(project, scenario))
