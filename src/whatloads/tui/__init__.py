"""The app. Snapshots of the live answer are bound down to the panes, and intents come up as messages."""
