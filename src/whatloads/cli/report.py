"""`whatloads report` writes one HTML page about the repository, for readers who do not run whatloads."""

import argparse
import math

from whatloads.analysis import several
from whatloads.analysis.compare import Column, Comparison, definitions_of
from whatloads.analysis.sharing import Sharing
from whatloads.checks.shareable import shareable
from whatloads.cli import check, check_formats
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, log_line
from whatloads.cost.breakdown import break_down
from whatloads.cost.shareable import shareable_breakdown
from whatloads.edits.export import Export
from whatloads.report import page
from whatloads.wording import plural, series

_MAX_AGENTS_NAMED = 3


def declare(flags: Flags) -> None:
    flags.folder()
    flags.add_argument("--output", "-o", metavar="FILE.html", required=True, help="where to write the page")
    flags.add_argument("--title", metavar="TEXT", help="the project's name (default: from README.md or a manifest)")
    flags.formats()
    check.declare_budget(flags)
    flags.add_argument("--all", action="store_true", help="measure tokens even if that is slow")
    flags.scenario(several_agents=True, home=False)


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    # Making the export checks its path, so a bad one is refused before the slow work.
    export = Export(project, options.output, replace_ending=".html")
    project, result = check.run_checks(project, scenario, options, can_show_costs=True)
    contexts = {agent: project.context(several.for_agent(result.scenario, agent)) for agent in result.audit.agents}
    breakdowns = [break_down(project, context) for context in contexts.values()]
    if options.title is None:
        title = page.find_title(project, result.scenario)
    else:
        title = page.Title(options.title, source_file=None)

    # `Sharing` considers the files that have been read so far, so it must be made last.
    sharing = Sharing(project, with_home=scenario.home)
    result = shareable(result, sharing)
    columns = {agent: Column(sharing.context(context), definitions_of(context)) for agent, context in contexts.items()}
    breakdowns = [shareable_breakdown(breakdown, sharing) for breakdown in breakdowns]
    is_title_private = title.source_file is not None and sharing.privacy_of(title.source_file) is not None
    title_text = "" if is_title_private else sharing.share(title.text)
    byte_count = export.write(page.render(title_text, result, Comparison(tuple(columns), columns), breakdowns))

    if options.format == "json":
        tokens = {agent: context.tokens for agent, context in contexts.items()}
        as_json({**check_formats.result_json(result), "tokens": tokens, "output": options.output})
    else:
        agents = series(contexts) if len(contexts) <= _MAX_AGENTS_NAMED else plural(len(contexts), "agent")
        log_line(f"Wrote {options.output} ({math.ceil(byte_count / 1000):,} kB) for {agents}: {result.audit.tally}.")
    check.print_notices(result)
