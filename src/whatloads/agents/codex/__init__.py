"""OpenAI's Codex CLI. All is settled when it starts, except the bodies of skills."""

from whatloads.agents.assembly import Assembly
from whatloads.agents.codex import audit, instructions, ladder, models, prompt, roles, skill_index, skill_search, survey
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_use import SkillUse
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder
from whatloads.model import Evidence


def assemble(a: Assembly) -> None:
    config = Config(a)
    if a.audit:
        audit.as_if_trusted(a, config, assemble)
    model = models.chosen(a, config)
    instruction_files = instructions.block(a, config)
    skills = skill_search.discover(a, config)
    index = skill_index.build(a, config, model, skills)
    use = SkillUse(a, skills, index)

    a.parts.append(placeholder("Tool definitions", model.tools))
    a.parts += roles.index(a, config)
    a.parts.append(prompt.base(a, config, model))
    a.parts += prompt.developer_text(a, config)
    a.parts += index.parts
    a.parts += prompt.standing_rules(model)
    a.parts += instruction_files
    a.parts.append(prompt.environment(config))
    if a.situation.message:
        a.parts.append(a.chat(f"{a.situation.message}\n"))
    a.parts += use.mentioned()
    a.parts += prompt.attachments(a, config)
    for name in a.situation.skills:
        a.parts += use.read_by_model(name)

    use.record()
    a.credit_link_targets()
    if a.audit:
        audit.flag_all(a, config, skills, index)
    survey.explain(a, config)


AGENT = Agent(
    id="codex",
    version="0.177.3",
    evidence=Evidence.RECORDED,
    options=(
        Option("trust", "count the project as trusted, as codex exec --trust does", switch=True),
        Option("profile", "add the settings in <name>.config.toml of the Codex home, as --profile does"),
        Option("model", "the model, which decides the size of the vendor's text"),
    ),
    persona_key=None,
    message_hint="$skill-name anywhere",
    first_file="AGENTS.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
