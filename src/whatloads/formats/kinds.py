"""Kinds of file, by their ending as `paths.extension` gives it."""

MARKDOWN = ("md", "mdc", "mdx", "markdown")
PROSE = (*MARKDOWN, "txt", "rst", "adoc")
SETTINGS = ("json", "jsonc", "toml", "yaml", "yml")
