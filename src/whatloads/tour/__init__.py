"""The lessons. Each is a TOML file in `lessons/`; docs/precedence.md gives the format."""
