"""What the services share: settings, the job store in Redis, keys, and the worker loop."""
