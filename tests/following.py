"""Follows a real folder. Each wait ends as soon as the answer is right; its limit is no measure of speed."""

import time

from whatloads.live.snapshot import Snapshot
from whatloads.live.worker import Worker


class Follower:
    def __init__(self, box):
        self.snapshot = Snapshot()
        project, self.scenario = box.ask()
        self.worker = Worker(project, lambda snapshot: setattr(self, "snapshot", snapshot))
        self.worker.set_scenario(self.scenario)
        self.worker.start()
        self.until(lambda snapshot: snapshot.tree)
        time.sleep(0.3)  # so that what follows is seen by the watch, not by the check after its start

    def until(self, is_right):
        deadline = time.monotonic() + 20
        while not is_right(self.snapshot):
            assert time.monotonic() < deadline, self.snapshot
            time.sleep(0.01)
        return self.snapshot

    def sees(self, text):
        return self.until(lambda snapshot: text in snapshot.context.prompt)
