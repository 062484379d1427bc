"""`python -m benchmarks` measures whatloads against its targets. docs/contributing/benchmarks.md gives the method."""
