"""Pictures, colours and typesetting. Nothing here knows of a story."""
