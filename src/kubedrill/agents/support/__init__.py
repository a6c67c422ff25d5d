"""What several adapters share: access to an episode, the handling of keys, and transcripts."""
