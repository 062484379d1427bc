"""The signs and words that the command line, the report and the app share."""
