"""One turn from message to reply; personas; taught replies."""
