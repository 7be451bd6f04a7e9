"""From priors and a likelihood to a posterior: the PyMC model, its modes, and sampling."""
