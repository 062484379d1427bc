"""Answers the questions that need more than one context, or more than what an agent reads."""
