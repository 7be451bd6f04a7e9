"""The engine of every hidden-state model. A preset tells it what the states emit."""
