"""Decides which findings `--fix` corrects, by trying each correction on a draft of the repository."""
