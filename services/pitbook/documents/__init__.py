"""Documents for people to read and to keep: PDF/A, all with one look."""
