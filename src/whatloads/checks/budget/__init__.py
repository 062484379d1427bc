"""Works out what the user's files cost from each working directory, in the worst case."""
