"""The problems that agents have in common. Each has one cause and one wording here, so that it makes one finding."""
