"""A scratch machine: `repo/` is a git repository, `home/` the home folder, and `etc/` the system's."""

from pathlib import Path

from whatloads.project import Project
from whatloads.scenario import Machine, Scenario, Setting


class Sandbox:
    def __init__(self, root: Path):
        self.root = root
        self.repo = root / "repo"
        (self.repo / ".git").mkdir(parents=True, exist_ok=True)

    def path(self, name):
        """From the repository; `~/` is home."""
        return (self.root / "home" / name[2:] if name.startswith("~/") else self.repo / name).as_posix()

    def write(self, files):
        for name, content in files.items():
            path = Path(self.path(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def ask(self, agent="claude-code", *, start=".", attach=(), skills=(), options=None, env=None, without=(), **rest):
        machine = Machine((self.root / "home").as_posix(), env or {}, "linux", self.root.as_posix())
        (self.repo / start).mkdir(parents=True, exist_ok=True)
        project = Project(self.repo / start, machine)
        scenario = Scenario(
            project.working_dir,
            agent,
            attachments=tuple(project.locate(self.path(name)) for name in attach),
            skills=tuple(skills),
            settings=tuple(Setting(None, key, value) for key, value in (options or {}).items()),
            without=tuple(map(self.path, without)),
            **rest,
        )
        return project, scenario

    def context(self, agent="claude-code", **scenario):
        project, scenario = self.ask(agent, **scenario)
        return project.context(scenario)


def statuses(context):
    return {file_status.path: file_status.status for file_status in context.files}


def notices(context):
    return "\n".join(notice.message for notice in context.notices)


def with_header(body="text", **keys):
    lines = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in keys.items())
    return f"---\n{lines}---\n{body}\n"
