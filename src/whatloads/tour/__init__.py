"""Holds the tour's lessons. Each is a TOML file in `lessons/`, and docs/contributing/architecture.md describes the format."""
