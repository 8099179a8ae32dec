"""Every format of a report, each made from the one document."""
