"""The tour shows the main screen on a tiny project, with a coach above the panes."""
