"""The diagnosis score. It needs only the standard library, since an exported task's verifier is a copy of it."""
