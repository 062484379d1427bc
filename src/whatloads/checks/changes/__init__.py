"""Works out what a change between two revisions costs in tokens, and which findings it adds or fixes."""
