"""Games as they were written for release 0.2.0, with numbered moves and their own `redeal`."""
