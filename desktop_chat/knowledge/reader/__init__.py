"""From text to claims and questions. It writes nothing."""
