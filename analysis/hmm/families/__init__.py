"""The distributions that states may emit, one in each file. `registry` lists them."""
