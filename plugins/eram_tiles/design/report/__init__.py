"""The visual report of `sim run eram --html`."""
