"""What the page asks for and shows. None of it is part of the API."""
