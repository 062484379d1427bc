"""Everything that changes a file outside a scratch folder."""
