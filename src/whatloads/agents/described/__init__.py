"""Agents that are described in a TOML file rather than in Python.

`parser` turns a file into a `Description`, `profiles` derives where it reads, and `agent` makes an `Agent` of it.
"""
