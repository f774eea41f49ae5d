"""The beats of a run: what each one says and shows."""
