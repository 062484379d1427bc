"""PraisonAI. Its commands use the rules engine. Its session class and its library also have the context loader."""

from whatloads.agents.praisonai import PROFILE, context_files, instructions, lookup_groups, settings, unread
from whatloads.agents.praisonai.attacher import Attacher
from whatloads.agents.praisonai.files import NotUtf8Error
from whatloads.agents.praisonai.launch import SURFACES, Launch, read_launch
from whatloads.agents.praisonai.pieces import Piece, text_of
from whatloads.agents.praisonai.prompt import Prompt, Section, escape_json
from whatloads.agents.praisonai.rules_engine import RulesEngine
from whatloads.agents.praisonai.scoping import SCOPING
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.model import Code, Evidence

_SYSTEM_RULES_BUDGET = 10_000
_TASK_HEADING = "\n\n# Task:\n"


def assemble(builder: ContextBuilder) -> None:
    launch = read_launch(builder)
    prompt = Prompt(builder)
    if launch.surface == "library":
        _add_library_output(builder, launch, prompt)
    else:
        _add_conversation(builder, launch, prompt)
    for name in builder.scenario.skills:
        builder.unknown_skill(name, ())
    prompt.finish()
    builder.credit_link_targets()
    unread.explain(builder, launch)


def _add_conversation(builder: ContextBuilder, launch: Launch, prompt: Prompt) -> None:
    named_files = instructions.load(builder, launch)
    context = context_files.load(builder, launch) if launch.has_loader else []
    rules = RulesEngine(builder, launch)

    if launch.surface == "chat" and not launch.no_rules and (budget := settings.chat_budget(builder)) is not None:
        prompt.send(
            Section.CHAT_RULES, rules.always_on_within(budget, "the rules ahead of the base prompt"), after="\n\n"
        )
    prompt.add(placeholder("Base prompt", launch.entry_point.base_tokens))
    prompt.send(Section.INSTRUCTIONS, named_files, before="# Project Instructions\n", after="\n\n")
    heading = "Context:\n" if launch.surface == "host" else "# Project Context\n"
    prompt.send(Section.CONTEXT, context, before=heading, after="\n\n")
    system_rules = rules.always_on_within(_SYSTEM_RULES_BUDGET, "the system message's rules")
    prompt.send(Section.SYSTEM_RULES, system_rules, before="## Rules (Guidelines you must follow)\n", after="\n\n")

    # The user message comes later, but the file names in it trigger the glob rules of the system message.
    message_rules = []
    if launch.surface == "run" and not launch.no_rules:
        message_rules = rules.always_on_within(settings.EXTRA_COPY_BUDGET, "the user message's rules")
    glob_rules = rules.triggered_by(text_of(message_rules) + _TASK_HEADING + builder.scenario.message)
    heading = "## Path-Scoped Rules (apply to the files being worked on)\n"
    prompt.send(Section.GLOB_RULES, glob_rules, before=heading, after="\n")
    prompt.add(placeholder("Tool definitions", launch.entry_point.tool_tokens))

    _add_message(builder, prompt, Section.MESSAGE_RULES, message_rules)
    if launch.repeats_message:
        _add_message(builder, prompt, Section.REPEATED_RULES, message_rules)

    attacher = Attacher(builder, launch, named_files + context) if launch.has_attacher and not launch.opt_out else None
    for path in builder.scenario.attachments:
        rules.explain_read(path)
        attached = attacher.files_for(path) if attacher else []
        if attached is not None:
            _add_tool_answer(builder, prompt, path, attached)
        if launch.opt_out:
            builder.explain_no_effect(path, f"{launch.opt_out} turns attaching off on a read")
        else:
            builder.explain_no_effect(path, f"{launch.entry_point.name} attaches nothing on a read")


def _add_message(builder: ContextBuilder, prompt: Prompt, section: Section, rules: list[Piece]) -> None:
    prompt.send(section, rules, after=_TASK_HEADING)
    if builder.scenario.message:
        prompt.add(builder.chat(f"{builder.scenario.message}\n"))


def _add_tool_answer(builder: ContextBuilder, prompt: Prompt, path: str, attached: list[Piece]) -> None:
    """Add the answer to a read. It is one JSON string with the file's numbered lines, and then the attached text."""
    lines = (steps.attached_text(builder, path) or "").splitlines()
    numbered = "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines, 1))
    closing_quote = '"\n'
    if numbered:
        ending = "" if text_of(attached) else closing_quote
        prompt.add(builder.chat(f'"{escape_json(numbered)}{ending}', path))
    elif text_of(attached):
        prompt.add(tag('"'))
    prompt.send(Section.ATTACHED, attached, before=escape_json("\n\n"), after=closing_quote, trigger=path, as_json=True)


def _add_library_output(builder: ContextBuilder, launch: Launch, prompt: Prompt) -> None:
    """Add what `load_context_files` and one attacher return. Any frame around it is up to the calling program."""
    try:
        context = context_files.load(builder, launch)
    except NotUtf8Error as error:
        builder.notice(
            "It is not UTF-8, so the loader raises an error and its caller would refuse to start.", error.path
        )
        effect, cause = "The loader raises an error in the program that calls it", "this file is not saved as UTF-8"
        builder.report(Code.AGENT_REFUSES, error.path, "encoding", effect, "Save the file as UTF-8.", cause=cause)
        for path in builder.scenario.attachments:
            builder.explain_no_effect(path, "the loader fails before any read")
        return
    prompt.send(Section.CONTEXT, context)
    attacher = Attacher(builder, launch, context)
    for path in builder.scenario.attachments:
        prompt.send(Section.ATTACHED, attacher.files_for(path) or [], before="\n", trigger=path)


AGENT = Agent(
    profile=PROFILE,
    version="4.7.19",
    evidence=Evidence.RECORDED,
    options=(
        Option(
            "surface",
            "which command runs; session and library select the documented Python loader",
            members=tuple(SURFACES),
        ),
        Option("model", "as --model; a model that is reached through LiteLLM gets the user message twice"),
        Option("no_rules", "--no-rules of run, run-json and chat; the system message keeps its rules", switch=True),
        Option("instructions", "--instructions of run-json: a file, a glob or a URL"),
        Option("no_context", "session, host: no project context, and nothing attached on a read", switch=True),
        Option(
            "context_token_budget",
            "session, host: character limit for the context, and for files that reads attach",
            is_number=True,
        ),
        Option("walk_up", "library: false reads only the working directory, and no global file", switch=True),
        Option("context_paths", "library, host: the files to load instead of searching for them", is_list=True),
        Option(
            "max_chars", "library: total character limit for files that reads attach; 0 means no limit", is_number=True
        ),
    ),
    definition_option=None,
    message_hint="file names, which trigger glob rules when a model is set",
    first_file="AGENTS.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
