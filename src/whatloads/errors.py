"""The exceptions that callers meet."""


class UsageError(ValueError):
    """The question cannot be answered as asked: an unknown agent or option, or an unusable folder or configuration."""


class SaveError(UsageError):
    """A file was not written. The message names the file and the cause."""
