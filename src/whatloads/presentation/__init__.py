"""This package holds the symbols and wording that the command line, the report and the app share."""
