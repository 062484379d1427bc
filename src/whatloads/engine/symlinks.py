"""Follows a chain of symlinks, and finds the skills that lack a link like those of their siblings."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import MOST_HOPS, Disk
from whatloads.disk.store import Kind, Store

_SKILL_FILE = "SKILL.md"


def names_on_the_way(disk: Disk, store: Store, link: str) -> Iterator[str]:
    """Yield the other links through which a path leads to its file."""
    path, target = disk.own_path(link), disk.real(link)
    for _ in range(MOST_HOPS):
        node = store.node(path)
        if path == target or node is None or node.kind is not Kind.LINK:
            return
        if path != link:
            yield path
        path = disk.own_path(paths.join(paths.parent(path), node.target))


class UnlinkedSkill(NamedTuple):
    path: str
    link: str
    """The link that would lead the agent to the skill's folder."""
    is_the_exception: bool
    """Whether at least half of the skills beside it have a link."""


def unlinked_skills(disk: Disk, link_targets: Mapping[str, str], unread: Iterable[str]) -> Iterator[UnlinkedSkill]:
    """Yield the unread skills whose siblings the agent gets through links. `link_targets` maps links to files."""
    links_by_store: dict[str, list[str]] = {}
    for link, target in link_targets.items():
        if paths.name(link) == paths.name(target) == _SKILL_FILE:
            links_by_store.setdefault(_skills_folder(target), []).append(link)
    if not links_by_store:
        return
    targets = set(link_targets.values())
    unread_by_store: dict[str, list[str]] = {}
    for path in unread:
        if paths.name(path) == _SKILL_FILE and _skills_folder(path) in links_by_store and path not in targets:
            unread_by_store.setdefault(_skills_folder(path), []).append(path)
    for store, skills in unread_by_store.items():
        links = links_by_store[store]
        for path in skills:
            link = paths.child(_skills_folder(links[0]), paths.name(paths.parent(path)))
            if disk.kind(link) is None:  # Otherwise the agent has a version of its own.
                yield UnlinkedSkill(path, link, is_the_exception=len(links) >= len(skills))


def _skills_folder(skill_file: str) -> str:
    return paths.parent(paths.parent(skill_file))
