"""The preset for soaring birds, after Pirotta et al. 2018."""
