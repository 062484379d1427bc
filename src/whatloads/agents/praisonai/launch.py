"""Which entry point is run, and what its options and environment variables turn on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from whatloads.agents.praisonai.settings import MODEL_EFFECT
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.settings import note_unmodelled
from whatloads.model import Code
from whatloads.wording import series

_DEFAULT_CONTEXT_BUDGET = 8000


class EntryPoint(NamedTuple):
    name: str
    """Its name in a sentence."""
    options: tuple[str, ...]
    base_tokens: int = 0
    tool_tokens: int = 0


SURFACES = {
    "run": EntryPoint("praisonai run", ("model", "no_rules"), 293, 1628),
    "run-json": EntryPoint("praisonai run --output json", ("model", "no_rules", "instructions"), 231, 184),
    "chat": EntryPoint("praisonai chat", ("model", "no_rules"), 273, 571),
    "code": EntryPoint("praisonai code", ("model",), 287, 1188),
    "session": EntryPoint("the session class", ("model", "no_context", "context_token_budget"), 269, 1188),
    "host": EntryPoint("configure_host", ("context_paths", "no_context", "context_token_budget")),
    "library": EntryPoint("the library's loader", ("walk_up", "context_paths", "max_chars")),
}
"""The entry point for each value of the option `surface`."""
_SWITCH_DEFAULTS = {"no_rules": "false", "no_context": "false", "walk_up": "true"}
_SURFACES_THAT_REFUSE = {
    "no_context": ("run", "run-json", "chat", "code"),
    "no_rules": ("code",),
    "instructions": ("chat", "code"),
}


@dataclass(frozen=True, slots=True)
class Launch:
    """The options that the chosen surface understands. Any other option has its default value here."""

    surface: str
    no_rules: bool
    opt_out: str | None
    """The option or variable that turns off the context, the instructions and the attacher, if one does."""
    budget: int
    """The most characters for the context, and as many again for the attacher. 0 means no limit."""
    repeats_message: bool
    """Whether the model is reached through LiteLLM, and so gets the user message twice."""
    instructions: str
    context_paths: list[str] | None
    walk_up: bool

    @property
    def entry_point(self) -> EntryPoint:
        return SURFACES[self.surface]

    @property
    def has_loader(self) -> bool:
        return self.surface in ("session", "host", "library")

    @property
    def has_attacher(self) -> bool:
        return self.surface in ("session", "library", "run-json")


def read_launch(builder: ContextBuilder) -> Launch:
    """Parse the options, and add a notice for each that does not do what its name suggests."""
    surface = builder.options.get("surface", "run")
    options = {key: value for key, value in builder.options.items() if key in SURFACES[surface].options}
    model = options.get("model", "")
    launch = Launch(
        surface,
        no_rules=options.get("no_rules") == "true",
        opt_out=_opt_out(surface, options, builder.machine.variables),
        budget=_budget(surface, options, builder.machine.variables),
        repeats_message="/" in model if surface in ("chat", "code") else bool(model),
        instructions=options.get("instructions", "").strip(),
        context_paths=options["context_paths"].split(",") if "context_paths" in options else None,
        walk_up=options.get("walk_up") != "false",
    )
    builder.model = model or None
    _add_notices(builder, launch)
    return launch


def _has_no_rules_variable(variables: Mapping[str, str]) -> bool:
    return variables.get("PRAISON_NO_RULES", "").strip().lower() in ("1", "true", "yes")


def _has_no_context_variable(variables: Mapping[str, str]) -> bool:
    return variables.get("PRAISON_NO_CONTEXT", "").lower() == "true"


def _opt_out(surface: str, options: Mapping[str, str], variables: Mapping[str, str]) -> str | None:
    if surface == "run-json" and options.get("no_rules") == "true":
        return "--no-rules"
    if surface == "run-json" and _has_no_rules_variable(variables):
        return "PRAISON_NO_RULES"
    if options.get("no_context") == "true":
        return "no_context"
    if surface == "session" and _has_no_context_variable(variables):
        return "PRAISON_NO_CONTEXT"
    return None


def _budget(surface: str, options: Mapping[str, str], variables: Mapping[str, str]) -> int:
    if surface != "run-json":
        return int(options.get("context_token_budget", options.get("max_chars", _DEFAULT_CONTEXT_BUDGET)))
    try:
        return int(variables.get("PRAISON_CONTEXT_BUDGET", ""))
    except ValueError:
        return 0


def _add_notices(builder: ContextBuilder, launch: Launch) -> None:
    surface, variables, message = launch.surface, builder.machine.variables, builder.scenario.message
    if surface == "run":
        builder.notice(
            "This is praisonai run, which uses the rules engine. The loader that its Context Files page describes "
            "(~/.praisonai/AGENTS.md, the search from the git root, nested files) is not used at startup by any "
            "command. To see it, use --set surface=session or --set surface=library."
        )
    if surface == "host":
        builder.notice(
            "This is configure_host without agents=, known from source alone; with agents= it loads no context."
        )
    for key, value in builder.options.items():
        if key != "surface" and key not in launch.entry_point.options and value != _SWITCH_DEFAULTS.get(key):
            _explain_unsupported_option(builder, launch, key)
    if launch.no_rules:
        builder.notice("--no-rules does not stop the rules: the copy in the system message stays.")
    if surface != "run-json" and _has_no_rules_variable(variables):
        builder.notice("PRAISON_NO_RULES has no effect here: it only stops the instructions and attacher of run-json.")
    if surface != "session" and _has_no_context_variable(variables):
        builder.notice("PRAISON_NO_CONTEXT has no effect here: only the surface session reads it.")
    if variables.get("PRAISONAI_MODEL") and "model" in launch.entry_point.options and "model" not in builder.options:
        note_unmodelled(builder, "$PRAISONAI_MODEL", MODEL_EFFECT)
    if surface == "run" and ("@rule:" in message or "@file:" in message):
        builder.notice("What a mention such as @rule: or @file: adds to the message is not modelled.")


def _explain_unsupported_option(builder: ContextBuilder, launch: Launch, key: str) -> None:
    if launch.surface not in _SURFACES_THAT_REFUSE.get(key, ()):
        supporters = series(surface for surface, entry_point in SURFACES.items() if key in entry_point.options)
        builder.notice(f"The option {key} has no effect on the surface {launch.surface}, only on {supporters}.")
        return
    flag = "--" + key.replace("_", "-")
    builder.notice(f"{launch.entry_point.name} has no {flag} and would refuse to start; this is the prompt without it.")
    effect, cause = "The command would refuse to start", f"it has no option `{flag}`"
    builder.report(Code.AGENT_REFUSES, builder.working_dir, f"key:{key}", effect, f"Leave out `{flag}`.", cause=cause)
