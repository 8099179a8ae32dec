"""The count sheet, and the forms that feed it."""
