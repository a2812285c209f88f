"""Work in other processes and on clusters: in order, in flat memory, and never left hanging."""
