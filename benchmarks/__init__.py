"""`python -m benchmarks` measures whatloads against its targets. docs/speed.md gives the method."""
