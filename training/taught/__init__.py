"""How the taught-reply matcher and the built-in replies are measured and prepared."""
