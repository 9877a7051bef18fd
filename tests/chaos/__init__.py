"""Jobs on real processes, while those processes and their Redis are killed, frozen and starved."""
