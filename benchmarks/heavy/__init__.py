"""The requests of the topic `heaviest`, and how one is measured."""
