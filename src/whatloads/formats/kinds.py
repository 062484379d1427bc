"""Kinds of file, by their ending as `paths.extension` gives it."""

PROSE = ("md", "mdc", "mdx", "markdown", "txt", "rst", "adoc")
SETTINGS = ("json", "jsonc", "toml", "yaml", "yml")
