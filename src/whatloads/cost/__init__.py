"""Works out what every chat pays for, what scoped rules cost in practice, and how to pay less."""
