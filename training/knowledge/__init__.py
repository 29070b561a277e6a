"""Making and measuring the fact reader and the ontology."""
