"""The public datasets: where they come from, and how to read them."""
