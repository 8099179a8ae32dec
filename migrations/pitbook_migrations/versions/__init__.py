"""One file for each revision, named after its four-digit number."""
