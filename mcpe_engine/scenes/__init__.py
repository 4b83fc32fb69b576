"""What is on screen, as data: the scene, each page's section of it, and its links and files."""
