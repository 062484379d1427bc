"""Readers for the formats that agents use. They know nothing of files or of any one scenario."""
