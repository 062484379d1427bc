"""Names the settings that can keep a file from loading, and that whatloads does not model."""

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.settings import name_unmodelled
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, json_with_comments

_IGNORE_LIST = "cursor.general.globalCursorIgnoreList"
_DENY_LIST = "permissions.deny"
_PROJECT_FILES = (".vscode/settings.json", ".cursor/cli.json")
_USER_FILES = (
    ".cursor/cli-config.json",
    ".config/Cursor/User/settings.json",
    "Library/Application Support/Cursor/User/settings.json",
    "AppData/Roaming/Cursor/User/settings.json",
)


def name_unmodelled_keys(builder: ContextBuilder) -> None:
    files = [paths.child(builder.working_dir, name) for name in _PROJECT_FILES]
    if home := builder.machine.home:
        files += [paths.child(home, name) for name in _USER_FILES]
    for path in filter(builder.disk.is_file, files):
        values = json_with_comments(builder.peek(path))
        if not isinstance(values, ParseError):
            name_unmodelled(builder, path, values, _effects_of(values))


def _effects_of(values: Settings) -> dict[str, str]:
    """An empty list is harmless, and so is one that denies only commands and writes."""
    effects = {}
    if values.get(_IGNORE_LIST):
        effects[_IGNORE_LIST] = "hide rules and other files, as .cursorignore does"
    denied = dig(values, *_DENY_LIST.split("."))
    if isinstance(denied, list) and any(str(entry).startswith("Read") for entry in denied):
        effects[_DENY_LIST] = "keep the CLI from reading a file, which then triggers no rule"
    return effects
