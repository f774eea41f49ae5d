"""What the Customise page does to a network."""
