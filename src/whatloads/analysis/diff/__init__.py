"""Answers `whatloads diff`: how the prompts differ between two git revisions."""
