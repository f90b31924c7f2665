"""The editor server: the Language Server Protocol over the same front end as `check`."""
