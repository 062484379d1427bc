"""PraisonAI. Its commands use the rules engine; its session class and its library also have the context loader."""

from whatloads.agents.praisonai import PROFILE, context_files, instructions, ladder, prompt, settings, survey
from whatloads.agents.praisonai.attacher import Attacher
from whatloads.agents.praisonai.files import NotUtf8Error
from whatloads.agents.praisonai.launch import SURFACES, Launch
from whatloads.agents.praisonai.pieces import Piece, text_of
from whatloads.agents.praisonai.prompt import Prompt, escaped
from whatloads.agents.praisonai.rules_text import SYSTEM_BUDGET, Rules
from whatloads.agents.praisonai.scoping import SCOPING
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.model import Code, Evidence


def assemble(builder: ContextBuilder) -> None:
    launch = Launch(builder)
    launch.explain()
    out = Prompt(builder)
    if launch.id == "library":
        _library(builder, launch, out)
    else:
        _conversation(builder, launch, out)
    for name in builder.scenario.skills:
        builder.unknown_skill(name, ())
    out.finish()
    builder.credit_link_targets()
    survey.explain(builder, launch)


def _conversation(builder: ContextBuilder, launch: Launch, out: Prompt) -> None:
    named = instructions.load(builder, launch)
    context = context_files.load(builder, launch) if launch.has_loader else []
    rules = Rules(builder, launch)
    task = "\n\n# Task:\n"

    if launch.id == "chat" and not launch.no_rules and (budget := settings.chat_budget(builder)) is not None:
        out.send(prompt.CHAT_RULES, rules.within(budget, "the rules ahead of the base prompt"), after="\n\n")
    out.add(placeholder("Base prompt", launch.surface.base_tokens))
    out.send(prompt.INSTRUCTIONS, named, before="# Project Instructions\n", after="\n\n")
    out.send(
        prompt.CONTEXT, context, before="Context:\n" if launch.id == "host" else "# Project Context\n", after="\n\n"
    )
    active = rules.within(SYSTEM_BUDGET, "the system message's rules")
    out.send(prompt.SYSTEM_RULES, active, before="## Rules (Guidelines you must follow)\n", after="\n\n")
    has_second_copy = launch.id == "run" and not launch.no_rules
    in_message = rules.within(settings.EXTRA_COPY_BUDGET, "the user message's rules") if has_second_copy else []
    fired = rules.fired_by(text_of(in_message) + task + builder.scenario.message)
    heading = "## Path-Scoped Rules (apply to the files being worked on)\n"
    out.send(prompt.GLOB_RULES, fired, before=heading, after="\n")
    out.add(placeholder("Tool definitions", launch.surface.tool_tokens))

    for place in (prompt.USER_RULES, prompt.REPEATED_RULES)[: 1 + launch.repeats_message]:
        out.send(place, in_message, after=task)
        if builder.scenario.message:
            out.add(builder.chat(f"{builder.scenario.message}\n"))

    attacher = Attacher(builder, launch, named + context) if launch.has_attacher and not launch.opt_out else None
    for path in builder.scenario.attachments:
        rules.idle_for(path)
        cause = f"{launch.opt_out} turns attaching off" if launch.opt_out else f"{launch.surface.name} attaches nothing"
        if (attached := attacher.touch(path) if attacher else []) is not None:
            _read(builder, out, path, attached)
        builder.explain_no_effect(path, f"{cause} on a read")


def _read(builder: ContextBuilder, out: Prompt, path: str, attached: list[Piece]) -> None:
    """The tool's answer is one JSON string: the file's numbered lines, then what is attached."""
    lines = (steps.attached_text(builder, path) or "").splitlines()
    numbered = "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines, 1))
    if numbered:
        out.add(builder.chat(f'"{escaped(numbered)}' + '"\n' * (not text_of(attached)), path))
    elif text_of(attached):
        out.add(tag('"'))
    out.send(prompt.ATTACHED, attached, before=escaped("\n\n"), after='"\n', trigger=path, as_json=True)


def _library(builder: ContextBuilder, launch: Launch, out: Prompt) -> None:
    """What `load_context_files` and one attacher return; the program that calls them frames it."""
    try:
        context = context_files.load(builder, launch)
    except NotUtf8Error as error:
        builder.notice(
            "It is not UTF-8, so the loader raises an error and its caller would refuse to start.", error.path
        )
        message = "This file is not saved as UTF-8, so the loader raises an error in the program that calls it."
        builder.report(Code.AGENT_REFUSES, error.path, "encoding", message, "Save the file as UTF-8.")
        for path in builder.scenario.attachments:
            builder.explain_no_effect(path, "the loader fails before any read")
        return
    out.send(prompt.CONTEXT, context)
    attacher = Attacher(builder, launch, context)
    for path in builder.scenario.attachments:
        out.send(prompt.ATTACHED, attacher.touch(path) or [], before="\n", trigger=path)


AGENT = Agent(
    profile=PROFILE,
    version="4.7.19",
    evidence=Evidence.RECORDED,
    options=(
        Option("surface", "a command, or session or library for the documented loader", members=tuple(SURFACES)),
        Option("model", "--model; one that is reached through LiteLLM gets the user message twice"),
        Option("no_rules", "--no-rules of run, run-json and chat; the system message keeps its rules", switch=True),
        Option("instructions", "--instructions of run-json: a file, a glob or a URL"),
        Option("no_context", "session, host: no project context, and nothing attached on a read", switch=True),
        Option(
            "context_token_budget", "session, host: characters of context, and of what reads attach", is_number=True
        ),
        Option("walk_up", "library: false reads the start folder alone, without the global file", switch=True),
        Option("context_paths", "library, host: the files to load in place of discovery", is_list=True),
        Option("max_chars", "library: characters that reads attach in all; 0 is no limit", is_number=True),
    ),
    definition_option=None,
    message_hint="file names, which fire glob rules when a model is set",
    first_file="AGENTS.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
