"""The search of games like Kings: runs move whole, red on black, and spaces stay empty."""
