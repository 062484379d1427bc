"""Holds the tour's lessons, as TOML files in `lessons/`. docs/contributing/architecture.md describes the format."""
