"""Facts: finding them in text, the ontology, conflicts, answers and recall."""
