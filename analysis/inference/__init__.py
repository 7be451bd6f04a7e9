"""What every model needs to be fitted: compiling, optimising and sampling."""
