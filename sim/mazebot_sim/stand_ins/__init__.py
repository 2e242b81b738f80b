"""Stand-ins for the parts that an owner adds to a robot, such as a buzzer or a display."""
