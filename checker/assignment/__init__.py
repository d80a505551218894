"""An assignment: its model, its file, its deadlines and the catalogue of exercises."""
