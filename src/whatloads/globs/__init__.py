"""This package finds the files that a rule's patterns match, and explains why they miss others."""
