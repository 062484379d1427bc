"""A view is what the preview shows for a selection: an explanation and a text."""
