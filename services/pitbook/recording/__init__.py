"""Taking events in, by HTTP and from files."""
