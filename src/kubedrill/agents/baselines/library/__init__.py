"""The code that the baselines share.

The workbench gets one file, so `builtin.py` puts this at the top of each script.
"""
