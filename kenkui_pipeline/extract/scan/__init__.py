"""Reading the image of a page. Everything here runs in the worker."""
