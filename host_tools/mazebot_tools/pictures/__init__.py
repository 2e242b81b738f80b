"""Pictures of mazes and runs, as SVG, PNG or terminal text."""

from mazebot_tools.pictures.picture import save_picture

__all__ = ["save_picture"]
