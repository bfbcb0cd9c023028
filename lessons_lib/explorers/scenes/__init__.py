"""One module for each explorer. `explore("move-a-line")` shows `move_a_line.SCENE`."""
