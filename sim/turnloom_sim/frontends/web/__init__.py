"""The browser front end. The page sends taps, and gets back HTML drawn from one seat's observation."""
