"""The update rules, and the catalogue that lists them."""
