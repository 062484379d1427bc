"""Each numbered pane of the main screen has a module here, next to the modules that build its rows."""
