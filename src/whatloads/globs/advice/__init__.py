"""This package explains why patterns miss files and suggests better ones. The real matcher confirms each suggestion."""
