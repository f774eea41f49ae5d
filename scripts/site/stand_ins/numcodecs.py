"""On the site, in place of numcodecs. pyfive wants it for checksums, which Keras never writes."""


class Fletcher32:
    """Any use of it raises, and the file is then refused."""
