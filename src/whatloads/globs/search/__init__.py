"""These are the internals of the file index, which evaluate a query for all files at once.

Here a set of files is a plain integer, in which bit `n` stands for file `n` of the sorted list. Code outside the index
uses `FileSet` instead.
"""
