"""The Versions panel: what a warrior has been, and whether each change helped."""
