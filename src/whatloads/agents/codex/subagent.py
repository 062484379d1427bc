"""A subagent inherits the whole history of the main chat, and then gets the text of its role."""

from whatloads.agents.codex import models, prompt
from whatloads.agents.codex.agent_definitions import DEFAULT_ROLE, Roles
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.models import Model
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.main_chat import SUMMARY
from whatloads.engine.settings import note_unmodelled
from whatloads.model import Part, Status

_LAYER = "Role instructions"
_MODEL_SWITCH_FRAME_TOKENS = 27


class Subagent:
    def __init__(self, builder: ContextBuilder, config: Config, roles: Roles, name: str, parent_model: Model) -> None:
        self._builder = builder
        self._config = config
        self._name = name
        self._role = role = roles.dispatch(name)
        wanted = role.details.model if role else ""
        self.model = models.named(builder, wanted) if wanted else parent_model
        self._changes_model = self.model.name != parent_model.name
        self.is_summarised = self._changes_model and self.model.is_recorded and parent_model.is_recorded
        """Whether Codex compacts the history and starts afresh, as it does for a model of another family."""
        if self._changes_model and not self.is_summarised:
            builder.assume(
                f"The whole chat is assumed to be passed to {wanted}. For some models, Codex compacts it first."
            )
        if parent_model.defers_subagents:
            builder.assume(f"A subagent of {parent_model.name} is assumed to inherit the whole chat.")
        for key in role.details.unmodelled_keys if role else ():
            note_unmodelled(builder, key, "change the skills and tools of this subagent", role.path if role else None)

    def developer_instructions(self) -> list[Part]:
        """Return what follows the base prompt. In a fresh start, the role's text replaces the user's."""
        builder, config, role = self._builder, self._config, self._role
        if not self.is_summarised:
            return prompt.developer_instructions(builder, config)
        if not role or not role.body:
            return [self._model_switch(), *prompt.developer_instructions(builder, config)]
        if layer := config.layer_with(prompt.DEVELOPER_KEY):
            reason = (
                f'the subagent "{self._name}" does not get its {prompt.DEVELOPER_KEY}: '
                "the role's model key makes it start afresh, with the role's text in their place."
            )
            builder.set_status(layer.path, Status.EXCLUDED, reason, cause=role.path)
        return [self._model_switch(), *self._role_text()]

    def handover(self) -> list[Part]:
        """Return what stands between the history and the subagent's own work."""
        task = placeholder("Heading of the delegated task", 20)
        if self.is_summarised:
            return [prompt.SUMMARY_PREAMBLE, SUMMARY, task]
        parts = [placeholder("Note to a new subagent", 67), *self._role_text()]
        if self._changes_model:
            parts.append(self._model_switch())
        return [*parts, placeholder("Multi-agent role and mode of a subagent", 557), task]

    def _role_text(self) -> list[Part]:
        """A role without text repeats the user's, unless it is the one that the model gets by naming none."""
        builder, role = self._builder, self._role
        if role and role.body:
            builder.set_status(role.path, Status.LOADED, "the subagent takes this role, so it gets the role's text.")
            return [builder.part(_LAYER, role.path, f"{role.body}\n")]
        if self._name == DEFAULT_ROLE:
            return []
        return prompt.developer_instructions(builder, self._config, _LAYER)

    def _model_switch(self) -> Part:
        tokens = self.model.base_prompt + _MODEL_SWITCH_FRAME_TOKENS if self.model.is_recorded else 0
        return placeholder(f"Base prompt of {self.model.name}", tokens)
