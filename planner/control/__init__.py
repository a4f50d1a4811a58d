"""Where and how to carry out a skill, and the model of the partner that this relies on."""
