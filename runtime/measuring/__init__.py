"""What a finished run tells the bill of later ones."""
