"""The first answer from a child process. It forks, so it runs in a process of its own, which has no threads."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from whatloads.live import head_start
from whatloads.question import ask

project, situation = ask(sys.argv[1], sys.argv[2], [], [], "", None, [], [], True)
first = head_start.begin(project, situation)()
if first:
    tokens = first.tokens, [part.tokens for part in first.parts]
    assert "tiktoken" not in sys.modules
    own = project.context(situation, survey=False)
    assert (first, tokens) == (own, (own.tokens, [part.tokens for part in own.parts]))
print(first and first.tokens > 0)
"""


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs Linux and two cores")
@pytest.mark.parametrize(("agent", "printed"), [("claude-code", "True\n"), ("no-such-agent", "None\n")])
def test_the_childs_answer_is_our_own_and_comes_counted(box, agent, printed):
    box.write({"CLAUDE.md": "Top"})
    done = subprocess.run([sys.executable, "-c", SCRIPT, box.repo, agent], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (printed, "")
