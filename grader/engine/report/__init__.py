"""One Report, and the forms that are made from it."""
