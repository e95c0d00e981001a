"""What a motor is made of, as frozen values that are checked when they are made."""
