"""What the team's text costs from each start folder, in the worst case."""
