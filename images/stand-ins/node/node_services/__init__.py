"""What runs on a stand-in node beside the kubelet. Only the standard library and PyYAML are there."""
