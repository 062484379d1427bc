"""How the prompts differ between two git revisions."""
