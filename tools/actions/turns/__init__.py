"""From a message's arrival to the commit of its answer."""
