"""The model: the stages that were made, their settings, and the folder that holds them."""
