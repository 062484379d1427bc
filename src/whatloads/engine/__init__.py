"""What every agent is built from: the context builder, the shared steps and the common problems."""
