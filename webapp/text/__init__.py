"""From typed text to the words that a network reads."""
