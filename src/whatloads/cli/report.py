"""`whatloads report`: one HTML page to hand on."""

import argparse
import os

from whatloads.analysis import several
from whatloads.cli import check, check_data, workflow_log
from whatloads.cli.arguments import Flags
from whatloads.cli.output import as_bare_json
from whatloads.errors import UsageError
from whatloads.report.page import page, title_of
from whatloads.wording import plural, series


def declare(flags: Flags) -> None:
    flags.folder()
    flags.add_argument("--output", "-o", metavar="FILE.html", required=True, help="where to write the page")
    flags.add_argument("--title", metavar="TEXT", help="the project's name (default: from README.md or a manifest)")
    flags.formats()
    check.declare_budget(flags)
    flags.add_argument("--all", action="store_true", help="give the costs however long they take")
    flags.situation(several_agents=True, home=False)


def run(options: argparse.Namespace) -> None:
    if not os.path.isdir(folder := os.path.dirname(options.output) or "."):
        raise UsageError(f"{options.output} cannot be written: there is no folder {folder}.")
    project, found = check.audited(options, costs=options.all or None)
    contexts = {agent: project.context(several.put_to(found.situation, agent)) for agent in found.audit.agents}
    title = title_of(project, found.situation) if options.title is None else options.title
    data = page(title, found, contexts).encode()
    try:
        with open(options.output, "wb") as file:
            file.write(data)
    except OSError as error:
        raise UsageError(f"{options.output} cannot be written: {(error.strerror or str(error)).lower()}.") from None
    if options.format == "json":
        tokens = {agent: context.tokens for agent, context in contexts.items()}
        as_bare_json({**check_data.plain(found), "tokens": tokens, "output": options.output})
    else:
        agents = series(contexts) if len(contexts) < 4 else plural(len(contexts), "agent")
        workflow_log.say(f"Wrote {options.output} ({-(-len(data) // 1000):,} kB) for {agents}: {found.audit.tally}.")
    check.report_notices(found)
