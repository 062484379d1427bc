"""Each agent reads globs in its own way. This package has one module for each of those dialects.

A dialect's module holds all that whatloads knows about it: how a value splits into patterns, whether a pattern matches
one path, and the query with which the file index finds all matching files at once.
"""
