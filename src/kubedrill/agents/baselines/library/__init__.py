"""The code that the baselines share. The workbench gets one file, so `builtin.py` prepends this to each script."""
