"""One module for each glob dialect."""
