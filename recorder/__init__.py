"""Records what the real agents send to a model, offline. docs/recorder.md is the manual."""
