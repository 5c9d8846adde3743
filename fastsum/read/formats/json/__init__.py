"""JSON: `records` cuts it up, `posts` finds the posts in a record, and `rows` turns them into columns."""
