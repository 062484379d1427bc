"""What is wrong with what the model receives, across agents."""
