"""UTF-8 bytes in, word ids with marks out."""
