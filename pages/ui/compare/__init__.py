"""The parts of the Compare page. `charts` and `maps` use no widgets, so lessons and lectures share them."""
