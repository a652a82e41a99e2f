"""The command line. It calls the public functions, and computes nothing."""
