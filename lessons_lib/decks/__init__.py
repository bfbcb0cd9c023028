"""For instructors: notebooks as slide decks."""
