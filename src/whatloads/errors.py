"""The one exception that callers meet."""


class UsageError(ValueError):
    """The question cannot be answered as asked: an unknown agent or option, or an unusable folder or configuration."""
