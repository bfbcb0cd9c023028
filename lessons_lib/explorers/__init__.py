"""Pictures that follow their controls: one mechanism, and a scene for each explorer."""
