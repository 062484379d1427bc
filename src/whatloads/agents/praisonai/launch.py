"""Which entry point is run, and what its options and variables turn on."""

from typing import NamedTuple

from whatloads.engine.builder import ContextBuilder
from whatloads.model import Code
from whatloads.wording import series

CONTEXT_BUDGET = 8000


class Surface(NamedTuple):
    name: str
    """How a sentence names it."""
    options: tuple[str, ...]
    base_tokens: int = 0
    tool_tokens: int = 0


SURFACES = {
    "run": Surface("praisonai run", ("model", "no_rules"), 293, 1628),
    "run-json": Surface("praisonai run --output json", ("model", "no_rules", "instructions"), 231, 184),
    "chat": Surface("praisonai chat", ("model", "no_rules"), 273, 571),
    "code": Surface("praisonai code", ("model",), 287, 1188),
    "session": Surface("the session class", ("model", "no_context", "context_token_budget"), 269, 1188),
    "host": Surface("configure_host", ("context_paths", "no_context", "context_token_budget")),
    "library": Surface("the library's loader", ("walk_up", "context_paths", "max_chars")),
}
_DEFAULT_SWITCHES = (("no_rules", "false"), ("no_context", "false"), ("walk_up", "true"))
_UNKNOWN_FLAGS = {
    "no_context": ("run", "run-json", "chat", "code"),
    "no_rules": ("code",),
    "instructions": ("chat", "code"),
}


class Launch:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.id = builder.options.get("surface", "run")
        self.surface = SURFACES[self.id]
        self.options = {key: value for key, value in builder.options.items() if key in self.surface.options}
        self.has_loader = self.id in ("session", "host", "library")
        self.has_attacher = self.id in ("session", "library", "run-json")
        self.no_rules = self.options.get("no_rules") == "true"
        self.opt_out = self._opt_out()
        """What turns the context, the instructions and the attacher off; empty if nothing does."""
        self.budget = self._budget()
        """In characters, for the context and again for the attacher; 0 is no limit."""
        model = self.options.get("model", "")
        self.repeats_message = "/" in model if self.id in ("chat", "code") else bool(model)
        """A model that is reached through LiteLLM gets the user message twice."""

    def explain(self) -> None:
        builder = self._builder
        if self.id == "run":
            builder.notice(
                "This is praisonai run, which uses the rules engine. The loader that its Context Files page describes "
                "(~/.praisonai/AGENTS.md, the walk from the git root, nested files) is used at start by no command: "
                "see it with --set surface=session or --set surface=library."
            )
        if self.id == "host":
            builder.notice(
                "This is configure_host without agents=, known from source alone; with agents= it loads no context."
            )
        for key, value in builder.options.items():
            if key == "surface" or key in self.options or (key, value) in _DEFAULT_SWITCHES:
                continue
            if self.id in _UNKNOWN_FLAGS.get(key, ()):
                flag = "--" + key.replace("_", "-")
                builder.notice(
                    f"{self.surface.name} has no {flag} and would refuse to start; this is the prompt without it."
                )
                message = f"The command would refuse to start, because it has no option `{flag}`."
                builder.report(Code.AGENT_REFUSES, builder.working_dir, f"key:{key}", message, f"Leave out `{flag}`.")
            else:
                takers = series(name for name, surface in SURFACES.items() if key in surface.options)
                builder.notice(f"The option {key} has no effect on the surface {self.id}, only on {takers}.")
        if self.no_rules:
            builder.notice("--no-rules does not stop the rules: the copy in the system message stays.")
        if self._says_no_rules() and self.id != "run-json":
            builder.notice(
                "PRAISON_NO_RULES has no effect here: it only stops the instructions and attacher of run-json."
            )
        if self._says_no_context() and self.id != "session":
            builder.notice("PRAISON_NO_CONTEXT has no effect here: only the surface session reads it.")
        if self.id == "run" and ("@rule:" in builder.scenario.message or "@file:" in builder.scenario.message):
            builder.notice("What a mention such as @rule: or @file: adds to the message is not modelled.")

    def _says_no_rules(self) -> bool:
        return self._builder.machine.variables.get("PRAISON_NO_RULES", "").strip().lower() in ("1", "true", "yes")

    def _says_no_context(self) -> bool:
        return self._builder.machine.variables.get("PRAISON_NO_CONTEXT", "").lower() == "true"

    def _opt_out(self) -> str:
        if self.id == "run-json":
            return "--no-rules" if self.no_rules else "PRAISON_NO_RULES" * self._says_no_rules()
        if self.options.get("no_context") == "true":
            return "no_context"
        return "PRAISON_NO_CONTEXT" * (self.id == "session" and self._says_no_context())

    def _budget(self) -> int:
        if self.id != "run-json":
            return int(self.options.get("context_token_budget", self.options.get("max_chars", CONTEXT_BUDGET)))
        try:
            return int(self._builder.machine.variables.get("PRAISON_CONTEXT_BUDGET", ""))
        except ValueError:
            return 0
