"""The columns by which tables of profiles and exits are joined."""

from analysis.regression.own_columns import own_column

# The state at risk; the row of the transitions; and the row of the distinct covariates.
RISK, EXIT, PROFILE = own_column("risk"), own_column("exit"), own_column("profile")
# The row of the shape's classes, and a constant on which to join where there are none.
SHAPE_CLASS, CONSTANT = own_column("class"), own_column("")
