"""From a trace to a storyboard: beats, captions, pictures and working."""
