"""Outside calls: each paid once, counted, and watched for nonsense."""
