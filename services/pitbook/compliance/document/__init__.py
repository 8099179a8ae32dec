"""The report as a document: its sections, its summary, its words, and two versions compared."""
