"""The files that an episode, a run or a suite leaves behind, and their types."""
