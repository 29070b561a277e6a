"""The facts as a graph: entities, relations, search by meaning and export."""
