"""scripts/record.py rejects a file that holds no cases, before it looks for an agent."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "record.py"


@pytest.mark.parametrize("content", [b"", b"a: [", b"id: x", b"- id: x", b"- text", b"\xff"])
def test_a_bad_case_file_is_named(tmp_path, content):
    file = tmp_path / "cases.yaml"
    file.write_bytes(content)
    process = subprocess.run([sys.executable, SCRIPT, file], capture_output=True, text=True, check=False)
    assert process.returncode == 2
    assert process.stderr.startswith(f"record.py: {file}")
