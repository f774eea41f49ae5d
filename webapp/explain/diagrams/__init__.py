"""How each recurrent cell is drawn, one file each."""
