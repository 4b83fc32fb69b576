"""What surrounds every page: the toolbar, links, and the copy of the work that the browser keeps."""
