"""Word senses from raw text: statistics, probabilities, exemplars, then deconvolution."""
