"""The course: prose in `text/`, and in `demos/` the experiments that fill in its numbers and figures."""
