"""Dunbar's test of the free-rider effect."""
