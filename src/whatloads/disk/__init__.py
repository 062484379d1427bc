"""The one door to the files."""
