"""Every cell of the table in docs/dialects.md."""

from pathlib import Path

import pytest
from glob_dialects import ALL

from whatloads.formats.globs import dialects

PAGE = (Path(__file__).parents[2] / "docs" / "dialects.md").read_text(encoding="utf-8")
ROOT = "/home/me/shop"
COLUMNS = {
    "Claude": dialects.CLAUDE,
    "VS Code": dialects.VSCODE,
    "Copilot CLI": dialects.COPILOT_CLI,
    "Cursor": dialects.CURSOR,
    "Intent": dialects.INTENT,
    "PraisonAI": dialects.PRAISONAI,
}
HEAD, _, *ROWS = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in PAGE.splitlines() if line[:1] == "|")


def test_every_dialect_has_a_column():
    assert {COLUMNS[heading] for heading in HEAD[3:]} == {each for each in ALL if not each.id.startswith("plain")}
    assert ROWS
    assert f"`{ROOT}`" in PAGE


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_row(row):
    _, value, path, *cells = row
    for heading, cell in zip(HEAD[3:], cells, strict=True):
        dialect = COLUMNS[heading]
        assert cell == ("yes" if dialect.matches(tuple(dialect.split(value)), ROOT, f"{ROOT}/{path}") else "no"), (
            heading
        )
