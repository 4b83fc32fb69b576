"""What the pages share, and each page's parts."""
