"""The worker's slow work gives way to what the user is waiting for, and nothing is lost by that."""

import queue
import threading

from whatloads import demo
from whatloads.disk import watch
from whatloads.globs.trial import Draft
from whatloads.globs.workbench import Workbench
from whatloads.live import extras
from whatloads.live.change_monitor import ChangeMonitor
from whatloads.live.extras import Extras
from whatloads.live.inbox import Inbox, Work
from whatloads.live.worker import Worker
from whatloads.project import Project
from whatloads.scenario import Machine, Scenario

PATIENCE = 60


class Running:
    def __enter__(self):
        project = demo.in_memory({f"{demo.FOLDER}/CLAUDE.md": "Be brief.\n", f"{demo.FOLDER}/a.ts": ""})
        self._snapshots = queue.Queue()
        self.worker = Worker(project, self._snapshots.put, watch=False)
        self.worker.set_scenario(Scenario(project.working_dir, "claude-code"))
        self.worker.start()
        self.until(lambda snapshot: snapshot.tree)
        return self

    def __exit__(self, *_):
        self.worker.stop()

    def until(self, is_wanted):
        while not is_wanted(snapshot := self._snapshots.get(timeout=PATIENCE)):
            pass
        return snapshot


def test_the_first_prompt_of_a_solution_already_offers_its_applications():
    project = demo.in_memory({f"{demo.FOLDER}/Shop.isln": "<solution><applications /></solution>"})
    snapshots = queue.Queue()
    worker = Worker(project, snapshots.put, watch=False)
    worker.set_scenario(Scenario(project.working_dir, "intent-modeling"))
    worker.start()
    first = snapshots.get(timeout=PATIENCE)
    worker.stop()
    assert (first.tree, first.has_solutions) == (None, True)


def test_another_tab_does_not_wait_for_the_findings(monkeypatch):
    has_begun, has_left = threading.Event(), threading.Event()

    def run_audit(project, scenario, checkpoint):
        has_begun.set()
        has_left.wait(PATIENCE)
        checkpoint()

    monkeypatch.setattr(extras, "run_audit", run_audit)
    with Running() as running:
        running.worker.set_extras(Extras(audit=True))
        assert has_begun.wait(PATIENCE)
        running.worker.set_extras(Extras(comparison=True))
        has_left.set()
        assert running.until(lambda snapshot: snapshot.comparison.agents).audited_context is None


def test_a_discarded_pattern_leaves_the_prompt_though_another_tab_interrupts(monkeypatch):
    try_out = Workbench.try_out
    with Running() as running:

        def try_out_and_switch_tab(workbench, context, draft):
            try_out(workbench, context, draft)
            running.worker.set_extras(Extras(comparison=True))

        running.worker.set_draft(Draft(".claude/rules/new.md", None, "*.ts"))
        running.until(lambda snapshot: snapshot.context.scenario.drafts)
        monkeypatch.setattr(Workbench, "try_out", try_out_and_switch_tab)
        running.worker.set_draft(None)
        assert running.until(lambda snapshot: snapshot.comparison.agents).context.scenario.drafts == ()


def test_a_poll_gives_way_to_the_user_and_then_finds_the_change(tmp_path):
    file = tmp_path / "CLAUDE.md"
    file.write_text("Be brief.\n")
    project, inbox = Project(tmp_path, Machine()), Inbox()
    scenario = Scenario(project.working_dir, "claude-code")
    project.context(scenario)
    monitor = ChangeMonitor(project, inbox, watch=True)
    file.write_text("Be very brief.\n")
    with inbox.posting() as work:
        work.scenario = scenario
    assert monitor.collect_changes(Work(needs_poll=True)) == set()
    assert monitor.collect_changes(inbox.take(timeout=0)) == set()
    assert f"{project.working_dir}/CLAUDE.md" in monitor.collect_changes(Work())


def test_every_folder_is_watched_once(tmp_path, monkeypatch):
    (tmp_path / "src" / "deep").mkdir(parents=True)
    covered = []
    monkeypatch.setattr(watch, "WATCHES_WHOLE_TREES", False)
    monkeypatch.setattr(watch.Watcher, "cover", lambda _, asked, listed: covered.extend([*asked, *listed]))
    project = Project(tmp_path, Machine())
    project.context(Scenario(project.working_dir, "claude-code"))
    ChangeMonitor(project, Inbox(), watch=True).update_watches()
    assert [covered.count(f"{project.root}{folder}") for folder in ("", "/src", "/src/deep")] == [1, 1, 1]


def test_a_rewrite_of_claude_codes_state_is_one_quiet_rebuild(box):
    project, scenario = box.write({"CLAUDE.md": "Be brief.", "~/.claude.json": '{"numStartups": 1}'}).ask()
    snapshots = queue.Queue()
    worker = Worker(project, snapshots.put, watch=False)
    worker.set_scenario(scenario)
    worker.start()
    try:
        while not (before := snapshots.get(timeout=PATIENCE)).tree:
            pass
        box.write({"~/.claude.json": '{"numStartups": 2}'})
        worker.report_changes({box.path("~/.claude.json")})
        after = snapshots.get(timeout=PATIENCE)
    finally:
        worker.stop()
    assert after.tree is before.tree
    assert (after.context.parts, after.changed_at, after.error) == (before.context.parts, before.changed_at, "")
    assert not after.changes


def test_the_summary_survives_an_attachment_and_starts_again_for_another_agent(monkeypatch):
    project = demo.in_memory({f"{demo.FOLDER}/CLAUDE.md": "Be brief.\n", f"{demo.FOLDER}/a.ts": ""})
    attached = Scenario(project.working_dir, "claude-code", attachments=(f"{project.root}/a.ts",))
    requests = [attached, Scenario(project.working_dir, "codex")]
    snapshots, started, answered_meanwhile = [], [], []
    is_summarised = threading.Event()
    real = extras.find_worst_case

    def find_worst_case(project, setup, checkpoint):
        started.append(setup.scenario.agent)
        while requests:
            worker.set_scenario(requests.pop(0))
            checkpoint()
            answered_meanwhile.append(snapshots[-1].context.scenario.attachments)
        return real(project, setup, checkpoint)

    def keep(snapshot):
        snapshots.append(snapshot)
        if snapshot.is_audit_current:
            is_summarised.set()

    monkeypatch.setattr(extras, "find_worst_case", find_worst_case)
    worker = Worker(project, keep, watch=False, summary=True)
    worker.set_scenario(Scenario(project.working_dir, "claude-code"))
    worker.start()
    assert is_summarised.wait(PATIENCE)
    worker.stop()
    assert (started, answered_meanwhile) == (["claude-code", "codex"], [attached.attachments])
    assert [cost.agent for cost in snapshots[-1].worst_case.costs] == ["codex"]
