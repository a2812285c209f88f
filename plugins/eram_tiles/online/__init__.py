"""The online service and its client. Both need the extra `server`."""
