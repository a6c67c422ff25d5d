"""Talks to a model's provider, for `--agent stirrup:MODEL`. Only `settings` can be imported without the extra.

The providers' own SDKs send the requests. Each provider asks to get a reply back exactly as it gave it, signatures
and encrypted reasoning included, so a reply is kept whole. Stirrup's clients rebuild it from its text and tool calls.
"""
