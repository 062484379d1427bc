"""These dialogs open over the main screen."""
