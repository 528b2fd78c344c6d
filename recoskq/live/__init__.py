"""Changes to a running engine. Rows never change: a change hides a place's old row and adds a new one."""
