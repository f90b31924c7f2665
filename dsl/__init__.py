"""The front end: text in, a Program and diagnostics out. It opens no rule file."""
