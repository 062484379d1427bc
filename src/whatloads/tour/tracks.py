"""A track is a short series of lessons that are all played with one agent. `tracks.toml` lists the tracks."""

import tomllib
from dataclasses import replace
from pathlib import Path

from whatloads.agents.registry import SHIPPED, expanded
from whatloads.errors import UsageError
from whatloads.tour.lesson import LESSONS_FOLDER, Lesson, read
from whatloads.wording import did_you_mean, series

_TRACKS_FILE = Path(__file__).with_name("tracks.toml")


def tracks() -> dict[str, list[str]]:
    """Return the names of each track's lessons, by the id of its agent or family."""
    return tomllib.loads(_TRACKS_FILE.read_text(encoding="utf-8"))


def lessons_of_track(agent: str) -> tuple[Lesson, ...]:
    """Return the track's lessons, numbered from 1. Raise `UsageError` if the agent has no track."""
    all_tracks = tracks()
    if agent not in all_tracks:
        sentences = [f'There is no track for "{agent}".']
        if agent not in SHIPPED.profiles and (suggestion := did_you_mean(agent, all_tracks)):
            sentences.append(suggestion)
        sentences.append(f"These agents have one: {series(all_tracks, most=len(all_tracks))}.")
        sentences.append("Leave out --agent for the general tour.")
        raise UsageError(" ".join(sentences))

    members = expanded([agent])
    lessons = []
    for number, name in enumerate(all_tracks[agent], start=1):
        lesson = read(LESSONS_FOLDER / f"{name}.toml", number)
        lessons.append(lesson if lesson.agent in members else replace(lesson, agent=members[0]))
    return tuple(lessons)
