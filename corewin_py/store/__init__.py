"""What is kept on disk: each warrior's versions, their scores, and matches that can be reused."""
