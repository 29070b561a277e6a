"""How the story model is trained and measured."""
