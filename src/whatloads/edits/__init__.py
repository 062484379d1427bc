"""This package holds everything that changes a file outside a scratch folder."""
