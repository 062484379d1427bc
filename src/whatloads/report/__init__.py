"""This package renders one HTML page about a repository, for readers who have never run whatloads."""
