"""What people do to the tasks and conversations that they are shown."""
