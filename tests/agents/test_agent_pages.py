"""The generated pages under docs/agents/ are current."""

import re
import runpy
from pathlib import Path

from whatloads.agents.registry import AGENTS

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs" / "agents"


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "scripts" / "agent_pages.py"))["pages"]()
    stored = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md")}
    generated = {name: text for name, text in stored.items() if "scripts/agent_pages.py writes" in text}
    assert generated == pages, "run scripts/agent_pages.py"


def test_the_table_links_each_agent_to_a_page():
    rows = re.findall(r"^\| `(.+?)` \| \[.+?\]\((.+?)\)", (FOLDER / "README.md").read_text(encoding="utf-8"), re.M)
    assert [agent for agent, page in rows if (FOLDER / page).is_file()] == list(AGENTS)
