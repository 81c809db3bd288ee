"""From reviews to issues: the encoder finds mentions, grouping joins them, and the report shows them."""
