"""A verification from start to end."""

import os
import threading
from collections.abc import Callable
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.errors import UsageError
from whatloads.model import Context, Owner
from whatloads.project import Project
from whatloads.situation import Situation
from whatloads.verify import copying
from whatloads.verify.comparison import compare
from whatloads.verify.copied_files import Files
from whatloads.verify.copying import Copy
from whatloads.verify.drivers import driver_for
from whatloads.verify.launcher import DEFAULT_TIMEOUT, Stage, staged
from whatloads.verify.result import Outcome


def verify(
    project: Project,
    situation: Situation,
    *,
    progress: Callable[[str], None],
    stop: threading.Event | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    with_case: bool = False,
) -> Outcome:
    """Raises `UsageError` where there is no answer, and its subclass `Stopped` soon after `stop` is set.

    `timeout` holds for each launch of the agent. Whatever happens, no process or folder is left.
    """
    situation, _ = project.choose(situation)
    agent = AGENTS[situation.agent or ""]
    driver = driver_for(agent.id)
    progress(f"Looking for {agent.name}")
    private = list(filter(None, (project.root, project.machine.home)))
    with staged(driver, private=private, stop=stop, timeout=timeout) as stage:
        if stage.enclosure.why_not_isolated:
            _refuse_if_exposed(stage, project)
        version = stage.version()
        progress("Copying what could load")
        copy = copying.make(project, situation, driver, stage.root, stage.go_on)
        stage.set(copy.scene)
        # Before the launch, since an agent writes to the folders that it reads.
        copied, question = copy.scene.question(stage.store, project.machine.platform)
        context = copied.context(question, survey=False)
        files = Files(copy, copied.disk(), context, project.naming)
        untested = _untested(copy, context, files)

        progress(f"Waiting for {agent.name} {version} to send its prompt")
        prompt = stage.play(copy.scene).prompt
        if losers := tuple(driver.lost_races(context, copied.disk(), prompt)):
            context = copied.context(replace(question, without=losers), survey=False)

        def bare_prompt() -> str:
            progress(f"Asking {agent.name} for its own text alone")
            stage.set(scene := stage.empty_scene())
            return stage.play(scene).prompt

        progress("Comparing")
        found = compare(context, prompt, files, driver, bare_prompt)
        outcome = Outcome(
            agent=agent.id,
            agrees=all(row.agrees for row in found.rows),
            installed_version=version,
            recorded_version=agent.version,
            rows=found.rows,
            vendor_tokens=found.vendor_tokens,
            left_out=(*copy.left_out, *untested),
            isolated=not stage.enclosure.why_not_isolated,
            prompt=prompt,
            predicted_vendor_tokens=context.vendor_tokens,
            notices=tuple(copy.context.warnings),
            why_not_isolated=stage.enclosure.why_not_isolated,
        )
        if with_case:
            from whatloads.verify.saved_case import record

            progress("Recording the case, with marks for its prose")
            case, differs = record(stage, copy, found.sent, outcome)
            outcome = replace(outcome, case=case, case_differs=differs)
        stage.go_on()
        return outcome


def _untested(copy: Copy, context: Context, files: Files) -> list[str]:
    """An agreement says nothing of a file that loads only in the real project."""
    in_copy = {files.title(context.naming.locate(part.path)) for part in context.parts if part.path}
    real = {part.path for part in copy.context.owned_by(Owner.YOURS) if part.path}
    return [f"{path}: not tested, as it does not load in the copy." for path in sorted(real - in_copy)]


def _refuse_if_exposed(stage: Stage, project: Project) -> None:
    """Without namespaces the agent sees the real system, whose settings cannot be reduced."""
    driver, lack = stage.driver, f"there is no namespace to hide it, as {stage.enclosure.why_not_isolated}"
    for folder in (paths.child(project.machine.system_root, name) for name in driver.system_folders):
        if any(not name.endswith(".md") and name[0] != "." for name in project.disk().names(folder)):
            raise UsageError(f"{folder} holds settings that could run something or name an account, and {lack}.")
    for folder in paths.upward(paths.parent(stage.root)):
        for path in (paths.child(folder, name) for name in driver.found_above):
            if os.path.lexists(path):
                raise UsageError(f"{path} lies above the scratch copy, and {lack}. Point TMPDIR elsewhere.")
