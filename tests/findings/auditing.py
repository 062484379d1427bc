from whatloads.analysis import several
from whatloads.checks.audit import audit


def audit_of(box, files, *agents, home=False, progress=lambda _: None, **scenario):
    """Audit the files. If no agents are given, use those that `check` would choose."""
    project, asked = box.write(files).ask(None, home=home, **scenario)
    return audit(project, asked, several.covered(project, agents).agents, progress=progress)


def findings_of(box, files, *agents, code=None, **scenario):
    return [each for each in audit_of(box, files, *agents, **scenario).findings if code in (None, each.code)]


def places(findings):
    return [(each.code, each.path, each.line) for each in findings]


def skill(name, body="Do it.", **keys):
    lines = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in {"description": "Does it.", **keys}.items())
    return f"---\nname: {name}\n{lines}---\n{body}\n"
