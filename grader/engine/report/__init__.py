"""One Report, and the forms that are made from it. The files named `*_words` and `notes` hold its sentences."""
