"""The course's tables: where they come from, their stand-ins, and users' own files."""
