"""The command line: parsing, dispatch and exit codes. Each command's module is imported only when it runs."""

import errno
import os
import sys
from collections.abc import Sequence

from whatloads.cli import arguments, signals
from whatloads.cli.output import drop_the_rest, warn
from whatloads.cli.progress import progress_line
from whatloads.errors import UsageError


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Without `argv`, read `sys.argv` and manage the process's streams."""
    if argv is None:
        _stand_in_for_closed_streams()
    try:
        with signals.handled():
            if argv is None and "_ARGCOMPLETE" in os.environ:  # The shell sets this when the user presses Tab.
                from whatloads.cli.completion import complete

                complete()
            command, options = arguments.parse(sys.argv[1:] if argv is None else argv)
            from whatloads.agents import registry  # `--help` and `--version` have ended by now, without it.

            with registry.scope(), progress_line():
                status: int | None = command.run(options)
            sys.stdout.flush()
        return status or 0
    except signals.Terminated as termination:
        if argv is None:
            drop_the_rest()  # the terminal may be gone, or the pipe full
        return termination.exit_code
    except UsageError as error:
        warn(f"whatloads: {error}")
        return 2
    except BrokenPipeError:
        drop_the_rest()
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            warn("whatloads: the disk is full.")
            drop_the_rest()
            return 2
        if os.environ.get("WHATLOADS_DEBUG"):
            raise
        warn(f"whatloads: internal error: {error!r}. Set WHATLOADS_DEBUG=1 for a traceback to report.")
        return 2


def _stand_in_for_closed_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
