"""Questions that span several contexts, or that go beyond what the agent reads."""
