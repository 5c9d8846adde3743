"""Rankers: one moment's posts in, its best sentences out."""
