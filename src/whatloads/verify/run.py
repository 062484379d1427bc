"""Runs a verification from start to end: it copies the project, launches the agent and compares the prompts."""

import os
import threading
from collections.abc import Callable
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.engine import interactive
from whatloads.errors import UsageError
from whatloads.model import Context, Owner
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.verify.comparison import compare
from whatloads.verify.copied_files import CopiedFiles
from whatloads.verify.copying import ScratchCopy, make_copy
from whatloads.verify.drivers import driver_for
from whatloads.verify.launcher import DEFAULT_TIMEOUT, AgentLauncher, open_launcher
from whatloads.verify.result import CopyChange, VerificationResult
from whatloads.verify.saved_case import record_case


def verify(
    project: Project,
    scenario: Scenario,
    *,
    progress: Callable[[str], None],
    stop: threading.Event | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    with_case: bool = False,
) -> VerificationResult:
    """Compares the prediction with the prompt that the installed agent sends in a scratch copy of the project.

    It raises `UsageError` if no prompt can be captured, and its subclass `Stopped` soon after `stop` is set. `timeout`
    applies to each launch of the agent. No process or folder is left behind, whatever happens.
    """
    _refuse_other_chats(scenario)
    scenario, _ = project.choose(scenario)
    agent = AGENTS[scenario.agent or ""]
    scenario = interactive.in_print_mode(scenario, agent)
    driver = driver_for(agent.id)
    progress(f"Looking for {agent.name}")
    private_folders = [folder for folder in (project.root, project.machine.home) if folder]
    with open_launcher(driver, private_folders=private_folders, stop=stop, timeout=timeout) as launcher:
        why_not_isolated = launcher.sandbox.why_not_isolated
        if why_not_isolated:
            _refuse_unfiltered_settings(launcher, project)
        version = launcher.installed_version()

        progress("Copying the files that could load")
        copy = make_copy(project, scenario, driver, launcher.root, launcher.check_stopped)
        launcher.prepare(copy.setup)
        # The prediction comes before the launch, because an agent writes to the folders that it reads.
        copied_project, copied_scenario = copy.setup.open_project(launcher.store, project.machine.platform)
        context = copied_project.context(copied_scenario, explain_unread=False)
        files = CopiedFiles(copy, copied_project.disk(), context, project.naming)
        untested = _untested_files(copy, context, files)

        progress(f"Waiting for {agent.name} {version} to send its prompt")
        prompt = launcher.record(copy.setup).prompt
        if race_losers := tuple(driver.race_losers(context, copied_project.disk(), prompt)):
            context = copied_project.context(replace(copied_scenario, without=race_losers), explain_unread=False)

        def record_builtin_prompt() -> str:
            progress(f"Asking {agent.name} for its built-in prompt")
            empty_setup = launcher.empty_setup()
            launcher.prepare(empty_setup)
            return launcher.record(empty_setup).prompt

        progress("Comparing")
        comparison = compare(context, prompt, files, driver, record_builtin_prompt)
        result = VerificationResult(
            agent=agent.id,
            agrees=all(row.agrees for row in comparison.rows),
            installed_version=version,
            recorded_version=agent.version,
            rows=comparison.rows,
            vendor_tokens=comparison.builtin_tokens,
            left_out=(*copy.changes, *untested),
            isolated=not why_not_isolated,
            prompt=prompt,
            predicted_vendor_tokens=context.vendor_tokens,
            notices=tuple(copy.original_context.warnings),
            why_not_isolated=why_not_isolated,
        )
        if with_case:
            progress("Recording the case, with markers instead of its text")
            case = record_case(launcher, copy, comparison.sent_paths, result, project.machine.home)
            result = replace(result, case=case.yaml, case_differs=case.differs_from_prediction)
        launcher.check_stopped()
        return result


def _refuse_other_chats(scenario: Scenario) -> None:
    """The stand-in for the model neither dispatches a subagent nor fills a chat until it is compacted."""
    if scenario.subagent is not None:
        raise UsageError("verify checks only the main chat, and cannot dispatch a subagent. Leave out --subagent.")
    if scenario.compacted:
        raise UsageError("verify checks only a chat that has not been compacted. Leave out --compacted.")


def _untested_files(copy: ScratchCopy, context: Context, files: CopiedFiles) -> list[CopyChange]:
    """Lists the files that load in the real project but not in the copy. The comparison says nothing about them."""
    loaded_in_copy = {files.display_path(context.naming.locate(part.path)) for part in context.parts if part.path}
    loaded_in_project = {part.path for part in copy.original_context.owned_by(Owner.USER) if part.path}
    untested = sorted(loaded_in_project - loaded_in_copy)
    return [CopyChange(path, "not tested, because it does not load in the copy") for path in untested]


def _refuse_unfiltered_settings(launcher: AgentLauncher, project: Project) -> None:
    """Raises `UsageError` if an agent without namespaces would read settings outside the copy, which are unfiltered."""
    reason = f"there is no namespace to hide it, as {launcher.sandbox.why_not_isolated}"
    for system_folder in launcher.driver.system_folders:
        folder = paths.child(project.machine.system_root, system_folder)
        if any(not name.endswith(".md") and not name.startswith(".") for name in project.disk().names(folder)):
            raise UsageError(f"{folder} contains settings that could run something or name an account, and {reason}.")
    for folder in paths.upward(paths.parent(launcher.root)):
        for name in launcher.driver.unsafe_in_parents:
            path = paths.child(folder, name)
            if os.path.lexists(path):
                raise UsageError(f"{path} is above the scratch copy, and {reason}. Point TMPDIR elsewhere.")
