"""The one failure of rewriting a rule and of saving it."""


class SaveError(Exception):
    """Its message is a sentence for the user: the file, where it is known, and the cause."""
