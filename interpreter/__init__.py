"""The turn engine: plays any Program. It knows no game and prints nothing."""
