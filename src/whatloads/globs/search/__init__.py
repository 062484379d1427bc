"""What makes the file index fast: each dialect's matcher, worked out for all files at once."""
