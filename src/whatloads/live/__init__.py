"""Keeps the answer current on a thread of its own."""
