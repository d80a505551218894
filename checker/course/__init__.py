"""What a course adds to grading: its roster, its deadlines, its markers and its gradebook."""
