"""What a web is, and the local one that is made from a world."""
