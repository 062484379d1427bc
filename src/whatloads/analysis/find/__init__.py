"""Whether a phrase reaches the model."""
