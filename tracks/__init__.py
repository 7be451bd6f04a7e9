"""What was observed: files in; checked, tidy tables of GPS fixes or behaviour bouts out."""

from tracks.account import summarise
from tracks.dataset import Dataset
from tracks.errors import InputError
from tracks.importing import read
from tracks.options import ReadOptions

__all__ = ["Dataset", "InputError", "ReadOptions", "read", "summarise"]
