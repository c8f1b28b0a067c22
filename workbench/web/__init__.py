"""The back end of the web page, which is the same in a local server and in a browser."""
