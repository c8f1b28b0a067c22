"""Many words as one array of numbers, and the way from text and back."""
