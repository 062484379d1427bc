"""Checks a prediction against the prompt that the installed agent really sends.

`run.verify` is the entry point. It works in three stages:

1. `copying` makes a scratch copy of the project in which nothing can run. `gather` finds the files, `copy_policy`
   decides which may be copied, `filters` and `disarm` clean them, and `path_map` gives their paths in the copy.
2. `launcher` starts the agent in a `sandbox`, and `recorder` stands in for its model. `drivers` has one driver for each
   agent.
3. `comparison` compares the captured prompt with the prediction for the copy.
"""
