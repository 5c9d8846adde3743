"""Makes the weights in fastsum/models from the recordings in ../shared. Not installed with the package."""
