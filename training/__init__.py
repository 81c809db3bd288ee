"""How the bundled models are made. `make models` runs these modules."""
