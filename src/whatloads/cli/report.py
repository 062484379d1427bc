"""`whatloads report`: one HTML page to hand on."""

import argparse

from whatloads.analysis import several
from whatloads.analysis.sharing import Sharing
from whatloads.cli import check, check_data, workflow_log
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_bare_json
from whatloads.edits.export import Export
from whatloads.findings.shareable import shareable
from whatloads.report.page import page, title_of
from whatloads.wording import plural, series


def declare(flags: Flags) -> None:
    flags.folder()
    flags.add_argument("--output", "-o", metavar="FILE.html", required=True, help="where to write the page")
    flags.add_argument("--title", metavar="TEXT", help="the project's name (default: from README.md or a manifest)")
    flags.formats()
    check.declare_budget(flags)
    flags.add_argument("--all", action="store_true", help="give the costs however long they take")
    flags.scenario(several_agents=True, home=False)


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    export = Export(project, options.output, replace_ending=".html")
    project, outcome = check.audited(project, scenario, options, costs=options.all or None)
    contexts = {agent: project.context(several.put_to(outcome.scenario, agent)) for agent in outcome.audit.agents}
    title, title_file = title_of(project, outcome.scenario) if options.title is None else (options.title, None)
    sharing = Sharing(project, with_home=scenario.home)
    outcome = shareable(outcome, sharing)
    contexts = {agent: sharing.context(context) for agent, context in contexts.items()}
    title = "" if title_file and sharing.privacy_of(title_file) else sharing.share(title)
    size = export.write(page(title, outcome, contexts))
    if options.format == "json":
        tokens = {agent: context.tokens for agent, context in contexts.items()}
        as_bare_json({**check_data.plain(outcome), "tokens": tokens, "output": options.output})
    else:
        agents = series(contexts) if len(contexts) < 4 else plural(len(contexts), "agent")
        workflow_log.say(f"Wrote {options.output} ({-(-size // 1000):,} kB) for {agents}: {outcome.audit.tally}.")
    check.report_notices(outcome)
