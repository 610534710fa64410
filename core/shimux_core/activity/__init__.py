"""What goes on in each pane besides its output: who typed what and when, and what its shell is doing."""

from shimux_core.activity.activity import Activities, Activity, State

__all__ = ["Activities", "Activity", "State"]
