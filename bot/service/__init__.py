"""The webhook service: deliveries in, jobs on a durable queue, reviews out."""
