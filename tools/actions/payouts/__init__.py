"""Value that leaves the shop, from the ledger row to the gateway."""
