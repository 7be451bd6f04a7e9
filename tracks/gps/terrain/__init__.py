"""The ground under the fixes, from an elevation model."""
