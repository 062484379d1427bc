"""What the preview shows for a selection: a sentence, and a text."""
