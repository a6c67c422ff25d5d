"""The built-in agents. Each runs in the workbench with the standard library and kubectl, like anyone's script."""
