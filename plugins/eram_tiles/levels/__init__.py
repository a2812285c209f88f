"""Making level N: its template, its place on the curve, and its deal. All of it is frozen."""
