"""The detectors: sequential tests that turn play into alerts for an operator."""
