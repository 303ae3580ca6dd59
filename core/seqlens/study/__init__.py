"""The controlled experiment: its plan, measurements and claims."""
