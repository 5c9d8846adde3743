"""Which language a post is in, and what is known of each."""
