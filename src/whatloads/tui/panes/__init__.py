"""The numbered panes, a module for each."""
