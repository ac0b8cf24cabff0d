"""What a learning platform gives and takes: downloads, gradebooks, and who is who in them."""
