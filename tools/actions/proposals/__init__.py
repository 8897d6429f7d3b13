"""What is offered, and what a yes to it starts."""
