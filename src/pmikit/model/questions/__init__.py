"""The questions that a `Model` answers, in a class for each subject. Each is a thin call."""
