"""Writes the profiles of the shipped descriptions. Run it after changing where one of them reads."""

from pathlib import Path

from whatloads.agents.described import shipped

if __name__ == "__main__":
    Path(shipped.PROFILES_FILE).write_text(shipped.profiles_as_json(), encoding="utf-8", newline="\n")
