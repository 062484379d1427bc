"""The Textual app. The main screen binds the worker's snapshots down to the panes, and handles their messages."""
