"""Each module here adds pages, API routes or metrics; `verifier.console` says how."""
