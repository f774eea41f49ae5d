"""Speed and memory against their targets. A topic is a module here with a `measure(bench)`."""
