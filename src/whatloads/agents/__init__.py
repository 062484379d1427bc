"""One package for each agent, the steps that they share, and the registry."""
