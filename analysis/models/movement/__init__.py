"""The preset for any species: states that differ in speed, turns and further measures."""
