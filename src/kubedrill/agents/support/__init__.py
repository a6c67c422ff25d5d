"""The code that adapters share: the agent's clock, access to an episode, the hiding of secrets, and transcripts."""
