"""Views of a whole run that open on demand. Each turns a story into the values of a template."""
