"""Li and others (2015): verb expressions, and models of whether one implies a negative opinion."""
