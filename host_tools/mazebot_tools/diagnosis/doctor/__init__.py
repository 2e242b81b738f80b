"""`mazebot doctor`: asks the board for pulses and looks, and judges what it recorded."""
