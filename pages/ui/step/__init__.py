"""The Step page and its player, which lectures and offline copies use too."""
