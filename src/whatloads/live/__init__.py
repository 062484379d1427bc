"""Keeps the app's results up to date, on a worker thread that also watches the disk."""
