"""Answers `whatloads find`: whether a phrase reaches the model, and if not, why."""
