"""The glob workbench: what patterns match, why they miss, and how one is saved."""
