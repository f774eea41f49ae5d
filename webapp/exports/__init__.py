"""A run as something to take away: a table, slides or a recording."""
