"""Lists the extensions of each kind of file, in the form that `paths.extension` returns."""

MARKDOWN = ("md", "mdc", "mdx", "markdown")
PROSE = (*MARKDOWN, "txt", "rst", "adoc")
MEDIA = (
    *("png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "psd", "mp3", "wav", "mp4", "mov", "webm"),
    *("pdf", "docx", "xlsx", "pptx", "ttf", "otf", "woff", "woff2", "zip", "gz", "tgz", "jar", "exe", "dll", "wasm"),
)
SETTINGS = ("json", "jsonc", "toml", "yaml", "yml")
