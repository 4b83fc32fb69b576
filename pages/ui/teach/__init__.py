"""The parts of the Teach page, and the student's view of an assignment."""
