"""Pictures: reading them, finding those that look alike, measuring their colours and disguising them for questions."""
