"""The server: launching it, who may do what, and the models, caches and threads that all share."""
